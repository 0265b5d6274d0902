"""Run the node `demo_excavator`, which publishes a working machine's TF, as a robot's stack would."""

from collections import deque
from collections.abc import Iterator

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from soilsim.msg import State
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from soilsim_core.drawing import shading
from soilsim_core.drawing.parts import Key, Place
from soilsim_ros.demo import job, machine
from soilsim_ros.node import messages, qos
from soilsim_ros.node.latched_topic import REPEAT_SECONDS
from soilsim_ros.node.process import run_node
from soilsim_ros.node.rviz import serialization

_TICK = 1_000_000_000 // job.POSES_PER_SECOND


class Excavator(Node):
    def __init__(self) -> None:
        super().__init__("demo_excavator")
        self._ahead: deque[tuple[str, machine.Posture]] = deque()
        self._posture = job.START
        self._activity = "waiting for soilsim"
        self._started = False
        self._stamp = 0

        self._tf = self.create_publisher(TFMessage, "/tf", qos.TF)
        self._activity_topic = self.create_publisher(String, "~/activity", qos.LATCHED)
        self._activity_topic.publish(String(data=self._activity))
        place = messages.tf([("map", "base_link", machine.PLACE_ON_SITE)], 0)
        self.create_publisher(TFMessage, "/tf_static", qos.LATCHED).publish(place)
        body = serialization.array(list(_markers()), 0)
        body_topic = self.create_publisher(MarkerArray, "~/markers", qos.LATCHED)
        body_topic.publish(body)
        wall_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(REPEAT_SECONDS, lambda: body_topic.publish(body), clock=wall_clock)
        self.create_subscription(State, "soilsim/state", self._start_when_followed, qos.LATCHED)
        self.create_timer(_TICK / 1e9, self._tick)

    def _start_when_followed(self, state: State) -> None:
        if state.bodies and not self._started:
            self._started = True
            self._ahead.extend(job.postures())
            self._ahead.append((job.DONE, self._ahead[-1][1]))

    def _tick(self) -> None:
        now = self.get_clock().now().nanoseconds
        if not self._ahead or not self._stamp:
            self._publish(now)
        # A late timer skips no pose, so the job always digs the same trench.
        while self._ahead and self._stamp + _TICK <= now:
            activity, self._posture = self._ahead.popleft()
            self._publish(self._stamp + _TICK)
            if activity != self._activity:
                self._activity = activity
                self._activity_topic.publish(String(data=activity))

    def _publish(self, stamp: int) -> None:
        self._stamp = stamp
        self._tf.publish(messages.tf(machine.joint_transforms(self._posture), stamp))


def _markers() -> Iterator[bytes]:
    """Of all but the bucket, which the node draws."""
    for link in machine.MODEL.links:
        for number, visual in enumerate(() if link.name in machine.MODEL.mounts else link.visuals):
            colours = shading.lit_faces(visual.triangles, shading.paint_of(visual))
            yield serialization.triangles(
                Key(f"{link.name}/{number}"), Place(link.name), visual.triangles, colours
            )


def main() -> None:
    run_node(Excavator, "Digs a trench, for soilsim to follow.")
