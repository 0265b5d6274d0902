"""Run the node `browser_view`, which shows soilsim's markers in a web browser, where TF puts them."""

import time
from collections.abc import Mapping
from contextlib import suppress

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message
from soilsim.msg import State
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from soilsim_core.drawing.parts import GROUND, Key, Part, matrix_of
from soilsim_core.drawing.surface import Floats
from soilsim_ros.errors import blaming_parameter
from soilsim_ros.node import qos
from soilsim_ros.node.browser.marker_reader import MarkerReader
from soilsim_ros.node.process import run_node
from soilsim_ros.node.rclpy_compat import PolledSubscription
from soilsim_ros.tf.message import decode_tf
from soilsim_ros.tf.tree import TransformTree

_FRAME_SECONDS = 1 / 30
_ARRIVING_SECONDS = 2.0  # a new scene comes in several messages, and the camera keeps up with it for so long
# A message holds only what has changed, so none should be lost while a frame is drawn.
_MARKERS = QoSProfile(depth=16, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class BrowserView(Node):
    def __init__(self, *more_markers: str) -> None:
        """`more_markers` are topics to show beside the node's own."""
        super().__init__("browser_view")
        host, port = self.declare_parameter("host", "127.0.0.1"), self.declare_parameter("port", 8080)
        with blaming_parameter("the web page"):
            from soilsim_core.viewer.page import Page  # here, so that a missing extra is told in one line

            self.page = Page(host.value, port.value)
        self._readers = {topic: MarkerReader() for topic in ("soilsim/markers", *more_markers)}
        for topic, reader in self._readers.items():
            self.create_subscription(MarkerArray, topic, reader.receive, _MARKERS, raw=True)
        self._tree = TransformTree()
        self.create_subscription(TFMessage, "/tf_static", self._receive_static, qos.TF_STATIC)
        # These come far more often than frames do.
        self._tf = PolledSubscription(self, TFMessage, "/tf", qos.TF)
        self._state = PolledSubscription(self, State, "soilsim/state", qos.LATCHED)
        self._caption = "Waiting for the soilsim node"
        self._subject: object = None
        self._aims_until = 0.0
        self.create_timer(_FRAME_SECONDS, self._show, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def destroy_node(self) -> None:
        self.page.close()
        super().destroy_node()

    def _receive_static(self, message: TFMessage) -> None:
        for transform in message.transforms:
            with suppress(ValueError):  # the soilsim node reports what is unusable
                self._tree.add_message(transform, static=True)

    def _catch_up(self) -> None:
        deadline = time.monotonic() + _FRAME_SECONDS
        while time.monotonic() < deadline and (serialized := self._tf.take()) is not None:
            with suppress(ValueError):
                for sample in decode_tf(serialized):
                    self._tree.add(*sample)
        if (serialized := self._state.take()) is not None:
            loaded = (body for body in deserialize_message(serialized, State).bodies if body.payload_volume)
            loads = (f"{b.name}: {b.payload_volume:.2f} m³, {b.payload_mass:,.0f} kg" for b in loaded)
            self._caption = "\n".join(loads) or "No payload"

    def _show(self) -> None:
        self._catch_up()
        parts = {key: part for reader in self._readers.values() for key, part in reader.parts.items()}
        ground = next((part.place for key, part in parts.items() if key.namespace == GROUND), None)
        frames = self._frames_of(parts, ground.frame) if ground else {}
        parts = {key: part for key, part in parts.items() if part.place.frame in frames}
        subject = ground, any(key.namespace != GROUND for key in parts)
        if ground and subject != self._subject:
            self._subject, self._aims_until = subject, time.monotonic() + _ARRIVING_SECONDS
        if time.monotonic() < self._aims_until:
            self.page.aim(parts, frames)
        self.page.show(parts, frames, self._caption)

    def _frames_of(self, parts: Mapping[Key, Part], site_frame: str) -> dict[str, Floats]:
        """By the latest TF. As in RViz, a frame that TF has not placed yet is left out."""
        frames = {}
        for frame in {part.place.frame for part in parts.values()}:
            with suppress(LookupError):
                frames[frame] = matrix_of(self._tree.lookup(site_frame, frame, 0))
        return frames


def main() -> None:
    run_node(BrowserView, "Shows a running soilsim node in a web browser.")
