"""Plays a user's stack: starts the installed node, feeds it TF and reads its topics, over DDS."""

import itertools
import math
import subprocess
import time
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import WrenchStamped
from grid_map_msgs.msg import GridMap
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock
from samples import PARAMETER_FILE, SECOND, TICK
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from soilsim_ros.node import messages, qos
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform

# Only ends a test that would otherwise hang.
TIMEOUT = 60

# By the last part of their names.
TOPICS = {
    "state": State,
    "terrain": GridMap,
    "terrain_cloud": PointCloud2,
    "body_soil": PointCloud2,
    "markers": MarkerArray,
    "wrench": WrenchStamped,
}

_numbers = itertools.count()


def program(name):
    return str(Path(get_package_prefix("soilsim"), "lib", "soilsim", name))


class RobotStack:
    """Each has a namespace of its own, which the global topics are remapped into."""

    def __init__(self, folder):
        self.folder = folder
        self.namespace = f"/site_{next(_numbers)}"
        self.node = rclpy.create_node("stack", namespace=self.namespace)
        self.stamp = SECOND  # far behind the wall clock, so that the node steps all that it gets
        self.process = None
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._tf = self.node.create_publisher(TFMessage, "tf", qos.TF)
        self._tf_static = self.node.create_publisher(TFMessage, "tf_static", qos.LATCHED)
        self._clock = self.node.create_publisher(Clock, "clock", 1)
        self._diagnostics = []
        self.node.create_subscription(DiagnosticArray, "diagnostics", self._diagnostics.append, 10)
        self._received = {}
        self._clients = {}

    def launch(self, *arguments, parameters=PARAMETER_FILE):
        """Start the node, without waiting for it."""
        command = [program("soilsim_node"), "--ros-args", "-r", f"__ns:={self.namespace}"]
        for topic in ("tf", "tf_static", "clock", "diagnostics"):
            command += ["-r", f"/{topic}:={topic}"]
        if parameters is not None:
            file = self.folder / "site.yaml"
            file.write_bytes(parameters.encode())
            command += ["--params-file", file]
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*command, *arguments], stdout=output, stderr=output, cwd=self.folder
            )

    def start(self, *arguments, **options):
        self.launch(*arguments, **options)
        self.latest("state")
        self.wait_until(self._tf.get_subscription_count)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            assert self.process.poll() is None, f"the node ended:\n{self.output}"
            assert time.monotonic() < deadline, f"gave up waiting:\n{self.output}"
            self._executor.spin_once(0.02)
        return result

    def latest(self, topic, condition=lambda message: True):
        """The newest message, once it meets the condition. The first call for a topic subscribes to it."""
        kind = TOPICS[topic.rpartition("/")[2]]
        if topic not in self._received:
            self._received[topic] = None
            self.node.create_subscription(
                kind,
                f"soilsim/{topic}",
                lambda m: self._received.update({topic: m}),
                qos.LATCHED,
                raw=True,
            )

        def met():
            message = self._received[topic] and deserialize_message(self._received[topic], kind)
            return message if message and condition(message) else None

        return self.wait_until(met)

    def first(self, topic, profile=qos.LATCHED):
        """What a subscriber gets that comes now, and leaves after one message."""
        name, received = f"soilsim/{topic}", []
        kind = TOPICS[topic.rpartition("/")[2]]
        subscription = self.node.create_subscription(kind, name, received.append, profile)
        self.wait_until(lambda: received)
        self.node.destroy_subscription(subscription)
        return received[0]

    def call(self, service_type, name, /, **fields):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(service_type, f"soilsim/{name}")
        client = self._clients[name]
        self.wait_until(client.service_is_ready)
        future = client.call_async(service_type.Request(**fields))
        self.wait_until(future.done)
        return future.result()

    def diagnostics(self, condition):
        """The next that meets the condition."""
        self._diagnostics.clear()
        return self.wait_until(lambda: next(filter(condition, self._diagnostics), None))

    def set_clock(self, now, until=None, topic="state"):
        """Wait for a message that meets `until`, or else for the node to show the time, which is slower."""

        def has_come():
            self._clock.publish(Clock(clock=messages.time(now)))  # it is best effort
            if until:
                return until(self.latest(topic))
            return self._diagnostics and nanoseconds(self._diagnostics[-1].header.stamp) == now

        self.wait_until(has_come)
        return self.latest(topic)

    def play(self, recording):
        """Send a recording's /tf, and give the state once the node has read it all."""
        dropped = self.publish(recording)
        return self.latest("state", lambda state: state.dropped_poses == dropped)

    def publish(self, recording):
        """A bad pose marks its end. Gives what the count of dropped poses will then be."""
        dropped = self.latest("state").dropped_poses
        for _, samples in recording:
            transforms = [messages.tf([(*link, pose)], stamp).transforms[0] for *link, stamp, pose in samples]
            self._tf.publish(TFMessage(transforms=transforms))
            dropped += sum(not math.isfinite(sum(pose)) or not any(pose.orientation) for *_, pose in samples)
        self._tf.publish(messages.tf([("map", "end_mark", Transform(math.nan))], 0))
        return dropped + 1

    def send_static(self, *links):
        self._tf_static.publish(messages.tf(links, 0))

    def send(self, *links):
        self.stamp += TICK
        self._tf.publish(messages.tf(links, self.stamp))

    def move(self, poses):
        """Send the bucket's poses in one burst, and give the state after the last."""
        for pose in poses:
            self.send(("map", "bucket_link", pose))
        return self.caught_up("state")

    def caught_up(self, topic):
        return self.latest(topic, lambda message: nanoseconds(message.header.stamp) == self.stamp)

    def ground(self):
        """The terrain that goes with the last pose sent. It is only published when it changes.

        It is known by its volume. Before the volume returns to an earlier value, as in a dump, call this
        once, or the older map may pass for the new one.
        """
        volume = self.caught_up("state").ledger.ground
        current = self.latest(
            "terrain", lambda m: math.isclose(message_arrays.elevation(m).volume, volume, abs_tol=1e-6)
        )
        return message_arrays.elevation(current)

    def close(self):
        if self.process:
            self.process.terminate()  # killed, it would leave its shared memory behind
            try:
                self.process.wait(TIMEOUT)
            finally:
                self.process.kill()
        self._executor.shutdown()
        self.node.destroy_node()
