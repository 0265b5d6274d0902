"""Write rosbag2 recordings with no ROS, for the tests and the benchmark of `soilsim replay`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from soilsim_ros.replay.message_types import TF, typestore
from soilsim_ros.tf.samples import Sample
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform


def write_bag(
    folder: Path, entries: Iterable[tuple[int, str, Any]], storage: str = "mcap", compression: str = "none"
) -> Path:
    """From the time, topic and message of each entry. TF may be serialised already."""
    writer = Writer(folder, version=8, storage_plugin=StoragePlugin[storage.upper()])
    if compression != "none":
        writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
    connections: dict[str, Connection] = {}
    with writer:
        for time, topic, content in entries:
            kind = getattr(content, "__msgtype__", TF)
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
            data = content if isinstance(content, bytes) else typestore().serialize_cdr(content, kind)
            writer.write(connections[topic], time, data)
    return folder


def message(name: str, *fields: Any) -> Any:
    """Such as `message("std_msgs/String", "text")`."""
    return typestore().types[name.replace("/", "/msg/")](*fields)


def time_of(stamp: int) -> Any:
    return message("builtin_interfaces/Time", *divmod(stamp, SECOND))


def header(frame: str, stamp: int) -> Any:
    return message("std_msgs/Header", time_of(stamp), frame)


def tf(samples: Iterable[Sample]) -> Any:
    return typestore().types[TF]([_stamped(*sample) for sample in samples])


def _stamped(parent: str, child: str, stamp: int, pose: Transform) -> Any:
    transform = message(
        "geometry_msgs/Transform",
        message("geometry_msgs/Vector3", *pose.position),
        message("geometry_msgs/Quaternion", *pose.orientation),
    )
    return message("geometry_msgs/TransformStamped", header(parent, stamp), child, transform)
