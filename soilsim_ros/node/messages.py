"""Build ROS messages. rclpy does not check fields, so every float is cast."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import Point, Pose, Quaternion, TransformStamped
from grid_map_msgs.msg import GridMap
from numpy.typing import NDArray
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Float32MultiArray, Header, MultiArrayDimension
from tf2_msgs.msg import TFMessage

from soilsim_core import Terrain
from soilsim_ros.session.health import Report
from soilsim_ros.session.map_layers import Layers, LiveLayers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.stamps import seconds_and_nanoseconds
from soilsim_ros.tf.transform import Transform

Reals = NDArray[np.floating[Any]]


def header(frame: str, stamp: int) -> Header:
    return Header(frame_id=frame, stamp=time(stamp))


def site_header(simulation: Simulation) -> Header:
    return header(simulation.settings.frame_id, simulation.stamp)


def time(stamp: int) -> Time:
    seconds, nanoseconds = seconds_and_nanoseconds(stamp)
    return Time(sec=seconds, nanosec=nanoseconds)


def grid_map(header: Header, cells: Terrain | MapRegion, layers: Mapping[str, Reals]) -> GridMap:
    message = GridMap(header=header, layers=list(layers), basic_layers=list(layers.keys() & {"elevation"}))
    message.info.resolution = float(cells.cell_size)
    message.info.length_x, message.info.length_y = map(float, cells.size)
    message.info.pose.position.x, message.info.pose.position.y = map(float, cells.center)
    message.data = [_layer(values) for values in layers.values()]
    return message


class LiveGridMap:
    """Keeps one message, and has the live layers written straight into it, so no update copies them."""

    def __init__(self, live: LiveLayers) -> None:
        self._live = live
        self._message = GridMap()
        self._shared: Layers | None = None

    def message(self, header: Header, region: MapRegion) -> GridMap:
        """Publish it at once, since it changes with the layers. They must have caught up with `region`."""
        if self._live.layers is not self._shared:
            self._message = grid_map(header, region, self._live.layers)
            self._live.layers = self._shared = {
                name: np.frombuffer(layer.data, np.float32).reshape(region.shape, order="F")[::-1, ::-1]
                for name, layer in zip(self._message.layers, self._message.data, strict=True)
            }
        self._message.header = header
        return self._message


def point_cloud(header: Header, points: Reals) -> PointCloud2:
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    message = PointCloud2(header=header, height=1, width=len(points), fields=fields, is_dense=True)
    message.point_step = 4 * len(fields)
    message.row_step = message.point_step * message.width
    message.data.frombytes(bytes_of(np.ascontiguousarray(points, "<f4")))
    return message


def diagnostics(node: str, stamp: int, reports: Iterable[Report]) -> DiagnosticArray:
    """Named as diagnostic_updater would, for an aggregator to match."""
    statuses = [
        DiagnosticStatus(
            level=bytes([report.level]),
            name=f"{node.lstrip('/')}: {report.name}",
            message=report.message,
            hardware_id="none",
            values=[KeyValue(key=key, value=value) for key, value in report.values.items()],
        )
        for report in reports
    ]
    return DiagnosticArray(header=header("", stamp), status=statuses)


def tf(links: Iterable[tuple[str, str, Transform]], stamp: int) -> TFMessage:
    """From each link's parent, child and transform."""
    transforms = []
    for parent, child, transform in links:
        message = TransformStamped(header=header(parent, stamp), child_frame_id=child)
        p, q = message.transform.translation, message.transform.rotation
        p.x, p.y, p.z, q.x, q.y, q.z, q.w = map(float, transform)
        transforms.append(message)
    return TFMessage(transforms=transforms)


def pose(transform: Transform) -> Pose:
    x, y, z, qx, qy, qz, qw = map(float, transform)
    return Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))


def _layer(values: Reals) -> Float32MultiArray:
    """grid_map stores columns first, starting at the +x, +y corner."""
    nx, ny = values.shape
    layer = Float32MultiArray()
    layer.layout.dim = [
        MultiArrayDimension(label="column_index", size=ny, stride=nx * ny),
        MultiArrayDimension(label="row_index", size=nx, stride=nx),
    ]
    layer.data.frombytes(bytes_of(np.ascontiguousarray(values[::-1, ::-1].T, np.float32)))
    return layer


def bytes_of(array: NDArray[Any]) -> memoryview:
    """With no copy."""
    return array.reshape(-1).view(np.uint8).data
