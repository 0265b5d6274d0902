"""A frame near the site for float32 points, where frame_id's own origin is too far away."""

from rclpy.node import Node
from rclpy.publisher import Publisher
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from soilsim_ros import messages, qos
from soilsim_ros.simulation import Simulation
from soilsim_ros.transform import Transform

# Up to this many metres from the origin, float32 steps by half a millimetre or less.
_NEAR = 8192.0
_NO_SHIFT = Transform()


class LocalFrame:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._name = f"{node.get_fully_qualified_name().lstrip('/')}/site"
        self._tf_static: Publisher | None = None
        self.origin = _NO_SHIFT

    def follow_site(self) -> None:
        """An origin that is not frame_id's own is announced on /tf_static."""
        x, y = self._simulation.simulator.terrain.center
        origin = _NO_SHIFT if max(abs(x), abs(y)) < _NEAR else Transform(float(round(x)), float(round(y)))
        if origin != self.origin:
            self.origin = origin
            self._tf_static = self._tf_static or self._node.create_publisher(
                TFMessage, "/tf_static", qos.LATCHED
            )
            self._tf_static.publish(
                messages.tf([(self._simulation.settings.frame_id, self._name, origin)], 0)
            )

    def header(self) -> Header:
        frame = self._simulation.settings.frame_id if self.origin == _NO_SHIFT else self._name
        return messages.header(frame, self._simulation.stamp)
