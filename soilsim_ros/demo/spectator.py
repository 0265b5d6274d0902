"""A node that watches the demo through its topics alone."""

import math
from typing import Any

import numpy as np
from grid_map_msgs.msg import GridMap
from PIL import Image
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_ros import qos, reading
from soilsim_ros.demo import job, picture
from soilsim_ros.markers import Colour
from soilsim_ros.stamps import nanoseconds
from soilsim_ros.surface import Floats
from soilsim_ros.transform_tree import TransformTree

_TOPICS = {
    "soilsim/terrain": GridMap,
    "soilsim/body_soil": PointCloud2,
    "soilsim/state": State,
    "soilsim/markers": MarkerArray,
    "demo_excavator/markers": MarkerArray,
}


class Spectator(Node):
    def __init__(self) -> None:
        super().__init__("demo_spectator")
        self._tree = TransformTree()
        self._tf_stamp = 0
        self._done_stamp: int | None = None
        self._serialized: dict[str, bytes] = {}  # decoding every terrain marker would take a core
        for topic, message_type in _TOPICS.items():
            self._keep_latest(topic, message_type)
        self.create_subscription(TFMessage, "/tf", lambda m: self._receive_tf(m, static=False), qos.TF)
        self.create_subscription(
            TFMessage, "/tf_static", lambda m: self._receive_tf(m, static=True), qos.TF_STATIC
        )
        self.create_subscription(String, "demo_excavator/activity", self._show_activity, qos.LATCHED)

    def has_seen_the_end(self) -> bool:
        """The job is done, and the messages at hand show its result."""
        if self._done_stamp is None or len(self._serialized) < len(_TOPICS):
            return False
        state, load = self._latest("soilsim/state"), self._latest("soilsim/body_soil")
        if min(nanoseconds(state.header.stamp), nanoseconds(load.header.stamp)) < self._done_stamp:
            return False
        ground = reading.elevation(self._latest("soilsim/terrain"))
        return math.isclose(ground.volume, state.ledger.ground, abs_tol=1e-4)

    def summary(self) -> str:
        ground = reading.elevation(self._latest("soilsim/terrain"))
        volumes = ground.heights * ground.cell_size**2
        return (
            f"Dug {-volumes[volumes < 0].sum():.3f} m3, {-ground.heights.min():.2f} m deep. "
            f"Piled {volumes[volumes > 0].sum():.3f} m3, {ground.heights.max():.2f} m high. "
            f"{self._carried():.3f} m3 is in the bucket."
        )

    def draw(self) -> Image.Image:
        terrain = self._latest("soilsim/terrain")
        markers = [*self._latest("soilsim/markers").markers, *self._latest("demo_excavator/markers").markers]
        solids = [
            self._placed(marker, terrain.header.frame_id) for marker in markers if marker.ns != "terrain"
        ]
        load = reading.points(self._latest("soilsim/body_soil"))
        return picture.draw(reading.elevation(terrain), load, solids)

    def _keep_latest(self, topic: str, message_type: type) -> None:
        def keep(serialized: Any) -> None:
            self._serialized[topic] = serialized

        self.create_subscription(message_type, topic, keep, qos.LATCHED, raw=True)

    def _latest(self, topic: str) -> Any:
        return deserialize_message(self._serialized[topic], _TOPICS[topic])

    def _receive_tf(self, message: TFMessage, *, static: bool) -> None:
        for transform in message.transforms:
            self._tree.add_message(transform, static=static)
            self._tf_stamp = max(self._tf_stamp, nanoseconds(transform.header.stamp))

    def _show_activity(self, activity: String) -> None:
        if activity.data == job.DONE:
            self._done_stamp = self.get_clock().now().nanoseconds
        elif "soilsim/state" in self._serialized:
            print(f"{activity.data:<22}{self._carried():5.2f} m3 in the bucket", flush=True)

    def _carried(self) -> float:
        return float(self._latest("soilsim/state").ledger.carried)

    def _placed(self, marker: Marker, site: str) -> tuple[Floats, Colour]:
        pose = self._tree.chain(site, marker.header.frame_id).at(self._tf_stamp)
        corners = [pose.apply(*corner) for corner in reading.triangles(marker).reshape(-1, 3)]
        return np.reshape(corners, (-1, 3, 3)), (marker.color.r, marker.color.g, marker.color.b)
