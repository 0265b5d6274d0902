"""Subscribe to /tf and /tf_static, and hand what comes to the simulation."""

import time
from collections.abc import Callable

from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from tf2_msgs.msg import TFMessage

from soilsim_ros.node import qos
from soilsim_ros.node.rclpy_compat import PolledSubscription
from soilsim_ros.session.tf_intake import TfIntake
from soilsim_ros.tf.message import decode_tf
from soilsim_ros.tf.samples import sample_of

# So that a flood on /tf leaves time for the rest.
_LONGEST_READ_SECONDS = 0.05


class TfListener:
    """/tf waits for `catch_up`.

    A turn of the executor costs more than a message does. It would also give just one message between
    steps that are late, which is too few to catch up.
    """

    def __init__(self, node: Node, intake: TfIntake, now: Callable[[], int]) -> None:
        self._node, self._intake, self._now = node, intake, now
        self._tf = PolledSubscription(node, TFMessage, "/tf", qos.TF)
        node.create_subscription(TFMessage, "/tf_static", self._receive_static, qos.TF_STATIC)

    def catch_up(self) -> None:
        now, deadline = self._now(), time.monotonic() + _LONGEST_READ_SECONDS
        while time.monotonic() < deadline and (serialized := self._tf.take()) is not None:
            self._receive(serialized, now)

    def obstacle(self) -> str | None:
        """A publisher that cannot be heard."""
        for publisher in self._node.get_publishers_info_by_topic("/tf"):
            if publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT:
                return f"{publisher.node_name} publishes best effort, and is not heard: make it reliable"
        return None

    def _receive(self, serialized: bytes, now: int) -> None:
        try:
            message = decode_tf(serialized)
        except ValueError as error:
            self._intake.drop("a message on /tf", error)
        else:
            self._intake.receive(message, now, static=False)

    def _receive_static(self, message: TFMessage) -> None:
        self.catch_up()
        self._intake.receive(map(sample_of, message.transforms), self._now(), static=True)
