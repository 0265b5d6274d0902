"""Watch the demo as any other node could, and keep the shots of its film."""

import math
from functools import partial
from typing import Any

from geometry_msgs.msg import WrenchStamped
from grid_map_msgs.msg import GridMap
from grid_map_msgs.srv import GetGridMap
from rclpy.node import Node
from rclpy.task import Future
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_core.drawing.rendering import Shot
from soilsim_ros.demo import job
from soilsim_ros.demo.snapshot import BUCKET, Snapshot, force_of
from soilsim_ros.node import qos
from soilsim_ros.tf.stamps import SECOND, nanoseconds
from soilsim_ros.tf.tree import TransformTree

FRAMES_PER_SECOND = 12.5
_FILMED_PASS = job.activity(len(job.PASSES) - 1, "")
# In the order of a Snapshot's fields.
_TOPICS = {"terrain": GridMap, "body_soil": PointCloud2, "state": State, "scoop/wrench": WrenchStamped}


class Watcher(Node):
    def __init__(self, *, films: bool) -> None:
        super().__init__("demo_watcher")
        self.film: dict[int, Shot] = {}  # of one work cycle, by the number of the frame
        self._films = films
        self._awaiting_tf: dict[int, Snapshot] = {}  # the node may have had a pose before this one has
        self._tree = TransformTree()
        self._tf_stamp = 0
        self._activity = ""
        self._done_stamp: int | None = None
        self._greatest_force = 0.0
        self._latest: dict[str, Any] = {}
        self._bucket: dict[str, Marker] = {}
        self._machine: dict[str, Marker] = {}
        for topic, kind in _TOPICS.items():
            self.create_subscription(kind, f"soilsim/{topic}", partial(self._keep, topic), qos.LATCHED)
        self._maps = self.create_client(GetGridMap, "soilsim/get_map")
        self._last_map: Future | None = None
        self._scene = self.create_subscription(MarkerArray, "soilsim/markers", self._find_bucket, qos.LATCHED)
        self.create_subscription(MarkerArray, "demo_excavator/markers", self._keep_machine, qos.LATCHED)
        self.create_subscription(TFMessage, "/tf", lambda m: self._receive_tf(m, static=False), qos.TF)
        self.create_subscription(
            TFMessage, "/tf_static", lambda m: self._receive_tf(m, static=True), qos.TF_STATIC
        )
        self.create_subscription(String, "demo_excavator/activity", self._show_activity, qos.LATCHED)

    def has_seen_the_end(self) -> bool:
        """The job is done, and the messages at hand show its result."""
        if self._done_stamp is None or not self._has_everything():
            return False
        snapshot = self._snapshot()
        if min(snapshot.stamp, nanoseconds(snapshot.state.header.stamp)) < self._done_stamp:
            return False
        # A map is published only when the ground changes, so its stamp cannot tell that it is the last.
        if self._last_map is None and self._maps.service_is_ready():
            self._last_map = self._maps.call_async(_request_for(snapshot.terrain))
        if self._last_map is None or not self._last_map.done():
            return False
        self._latest["terrain"] = self._last_map.result().map
        return snapshot.stamp <= self._tf_stamp

    def summary(self) -> str:
        return f"{self._snapshot().summary()} The greatest force was {self._greatest_force / 1e3:.0f} kN."

    def shot(self, snapshot: Snapshot | None = None) -> Shot:
        return (snapshot or self._snapshot()).shot(self._tree, self._bucket | self._machine)

    def _keep(self, topic: str, message: Any) -> None:
        self._latest[topic] = message
        if topic == "scoop/wrench":
            self._greatest_force = max(self._greatest_force, math.hypot(*force_of(message)))
        elif self._films and topic == "body_soil" and self._activity.startswith(_FILMED_PASS):
            frame = int(nanoseconds(message.header.stamp) / SECOND * FRAMES_PER_SECOND)
            if frame not in self.film and self._has_everything():
                self._awaiting_tf.setdefault(frame, self._snapshot())

    def _find_bucket(self, array: MarkerArray) -> None:
        self._bucket = {marker.ns: marker for marker in array.markers if marker.ns == BUCKET}
        if self._bucket:
            self.destroy_subscription(self._scene)  # decoding the ground's triangles would take a core

    def _keep_machine(self, array: MarkerArray) -> None:
        self._machine = {marker.ns: marker for marker in array.markers}

    def _receive_tf(self, message: TFMessage, *, static: bool) -> None:
        for transform in message.transforms:
            self._tree.add_message(transform, static=static)
            self._tf_stamp = max(self._tf_stamp, nanoseconds(transform.header.stamp))
        for frame in [frame for frame, each in self._awaiting_tf.items() if each.stamp <= self._tf_stamp]:
            self.film[frame] = self.shot(self._awaiting_tf.pop(frame))

    def _show_activity(self, activity: String) -> None:
        self._activity = activity.data
        if activity.data == job.DONE:
            self._done_stamp = self.get_clock().now().nanoseconds
        elif "state" in self._latest:
            carried = sum(body.payload_volume for body in self._latest["state"].bodies)
            print(f"{activity.data:<22}{carried:5.2f} m3 in the bucket", flush=True)

    def _has_everything(self) -> bool:
        return bool(len(self._latest) == len(_TOPICS) and self._bucket and self._machine)

    def _snapshot(self) -> Snapshot:
        return Snapshot(*(self._latest[topic] for topic in _TOPICS))


def _request_for(like: GridMap) -> GetGridMap.Request:
    info = like.info
    return GetGridMap.Request(
        position_x=info.pose.position.x,
        position_y=info.pose.position.y,
        length_x=info.length_x,
        length_y=info.length_y,
        layers=like.layers,
    )
