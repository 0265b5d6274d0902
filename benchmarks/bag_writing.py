"""Write rosbag2 recordings with no ROS, for the tests and the benchmark of `soilsim replay`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from soilsim_ros.replay.message_types import TF, typestore
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import Sample


def write_bag(
    folder: Path, entries: Iterable[tuple[int, str, Any]], storage: str = "mcap", compression: str = "none"
) -> Path:
    """From the time, topic and message of each entry."""
    writer = Writer(folder, version=8, storage_plugin=StoragePlugin[storage.upper()])
    if compression != "none":
        writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
    connections: dict[str, Connection] = {}
    with writer:
        for time, topic, content in entries:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, content.__msgtype__, typestore=typestore())
            writer.write(connections[topic], time, typestore().serialize_cdr(content, content.__msgtype__))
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
