"""A node that watches the demo through its topics alone."""

import math
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_ros import qos, reading
from soilsim_ros.body_looks import force_arrow
from soilsim_ros.demo import job
from soilsim_ros.demo.picture import Sight
from soilsim_ros.shading import Colour
from soilsim_ros.stamps import SECOND, nanoseconds
from soilsim_ros.surface import Floats
from soilsim_ros.transform import Transform
from soilsim_ros.transform_tree import TransformTree

FRAMES_PER_SECOND = 12.5
_FILMED_PASS = job.activity(len(job.PASSES) - 1, "")

_TOPICS = {"terrain": GridMap, "body_soil": PointCloud2, "state": State, "scoop/wrench": WrenchStamped}
_BUCKET = "bodies/scoop"


class Spectator(Node):
    def __init__(self, *, films: bool) -> None:
        super().__init__("demo_spectator")
        self.film: dict[int, Sight] = {}  # of one work cycle, by the number of the frame
        self._films = films
        self._tree = TransformTree()
        self._activity = ""
        self._done_stamp: int | None = None
        self._greatest_force = 0.0
        self._latest: dict[str, Any] = {}
        self._solids: dict[str, Marker] = {}
        for topic, message_type in _TOPICS.items():
            self.create_subscription(
                message_type, f"soilsim/{topic}", partial(self._keep, topic), qos.LATCHED
            )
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
        if min(self._stamp("state"), self._stamp("body_soil")) < self._done_stamp:
            return False
        # The ledger counts bank, and the map shows it swollen. The load tells by how much.
        state = self._latest["state"]
        ground, loose = self._ground()
        bank_share = state.ledger.carried / state.bodies[0].payload_volume
        bank = ground.volume - (1 - bank_share) * loose.volume
        return math.isclose(bank, state.ledger.ground, abs_tol=1e-3)

    def summary(self) -> str:
        ground, loose = self._ground()
        dug = loose.volume - ground.volume
        bucket = self._latest["state"].bodies[0]
        return (
            f"Dug {dug:.3f} m3, {-ground.heights.min():.2f} m deep, "
            f"with up to {self._greatest_force / 1e3:.0f} kN. "
            f"Loosened, {loose.volume:.3f} m3 lies on the ground, up to {ground.heights.max():.2f} m high, "
            f"and {bucket.payload_volume:.3f} m3 is in the bucket."
        )

    def sight(self) -> Sight:
        """The machine is where it was at the stamp of the load, so that the load lies in the bucket."""
        ground, loose = self._ground()
        wrench = self._latest["scoop/wrench"]
        bucket, force = self._pose_of(wrench.header.frame_id), _force(wrench)
        solids = {name: self._placed(marker) for name, marker in self._solids.items()}
        vertices = np.unique(solids[_BUCKET][0].reshape(-1, 3), axis=0)
        mass = self._latest["state"].bodies[0].payload_mass
        return Sight(
            ground,
            loose.heights,
            reading.points(self._latest["body_soil"]),
            list(solids.values()),
            force_arrow(np.subtract(bucket.apply(*force), bucket.position), vertices),
            f"Force  {math.hypot(*force) / 1e3:.0f} kN\nLoad  {mass:,.0f} kg",
        )

    def _keep(self, topic: str, message: Any) -> None:
        self._latest[topic] = message
        if topic == "scoop/wrench":
            self._greatest_force = max(self._greatest_force, math.hypot(*_force(message)))
        elif self._films and topic == "body_soil" and self._activity.startswith(_FILMED_PASS):
            frame = int(self._stamp(topic) / SECOND * FRAMES_PER_SECOND)
            if frame not in self.film and self._has_everything():
                self.film[frame] = self.sight()

    def _find_bucket(self, array: MarkerArray) -> None:
        for marker in array.markers:
            if marker.ns == _BUCKET:
                self._solids[marker.ns] = marker
                self.destroy_subscription(self._scene)  # decoding the ground's triangles would take a core

    def _keep_machine(self, array: MarkerArray) -> None:
        self._latest["machine"] = array
        self._solids |= {marker.ns: marker for marker in array.markers}

    def _receive_tf(self, message: TFMessage, *, static: bool) -> None:
        for transform in message.transforms:
            self._tree.add_message(transform, static=static)

    def _show_activity(self, activity: String) -> None:
        self._activity = activity.data
        if activity.data == job.DONE:
            self._done_stamp = self.get_clock().now().nanoseconds
        elif "state" in self._latest:
            carried = sum(body.payload_volume for body in self._latest["state"].bodies)
            print(f"{activity.data:<22}{carried:5.2f} m3 in the bucket", flush=True)

    def _has_everything(self) -> bool:
        return self._latest.keys() >= {*_TOPICS, "machine"} and _BUCKET in self._solids

    def _stamp(self, topic: str) -> int:
        return nanoseconds(self._latest[topic].header.stamp)

    def _ground(self) -> tuple[reading.Elevation, reading.Elevation]:
        """Its heights, and the depths of loose soil."""
        terrain = self._latest["terrain"]
        return reading.elevation(terrain), reading.elevation(terrain, "loose_depth")

    def _pose_of(self, frame: str) -> Transform:
        return self._tree.chain(self._latest["terrain"].header.frame_id, frame).at(self._stamp("body_soil"))

    def _placed(self, marker: Marker) -> tuple[Floats, Colour]:
        corners = self._pose_of(marker.header.frame_id).apply(*reading.triangles(marker).T)
        red, green, blue = max((colour.r, colour.g, colour.b) for colour in marker.colors)
        return np.transpose(corners), (red, green, blue)


def _force(wrench: WrenchStamped) -> tuple[float, float, float]:
    return wrench.wrench.force.x, wrench.wrench.force.y, wrench.wrench.force.z
