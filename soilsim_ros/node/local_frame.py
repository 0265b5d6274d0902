"""Announce a frame near the site for float32 points, where frame_id's own origin is too far away."""

from rclpy.node import Node
from rclpy.publisher import Publisher
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from soilsim_core import Terrain
from soilsim_ros.node import messages, qos
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.tf.transform import Transform

# Up to this many metres from the origin, float32 steps by half a millimetre or less.
_NEAR = 8192.0
_NO_SHIFT = Transform()


def local_frame_name(node_name: str) -> str:
    """From the node's full name."""
    return f"{node_name.lstrip('/')}/site"


def local_origin(terrain: Terrain) -> Transform:
    """In frame_id."""
    x, y = terrain.center
    return _NO_SHIFT if max(abs(x), abs(y)) < _NEAR else Transform(float(round(x)), float(round(y)))


class LocalFrame:
    def __init__(self, node: Node, site: Site, stepper: Stepper) -> None:
        self._node, self._site, self._stepper = node, site, stepper
        self._name = local_frame_name(node.get_fully_qualified_name())
        self._tf_static: Publisher | None = None
        self.origin = _NO_SHIFT

    def follow_site(self) -> None:
        """An origin that is not frame_id's own is announced on /tf_static.

        So is any for a site from a topic, since RViz is opened in this frame before that site is known.
        """
        origin = local_origin(self._site.simulator.terrain)
        if origin != self.origin or not (self._tf_static or self._site.settings.terrain):
            self.origin = origin
            self._tf_static = self._tf_static or self._node.create_publisher(
                TFMessage, "/tf_static", qos.LATCHED
            )
            self._tf_static.publish(messages.tf([(self._site.settings.frame_id, self._name, origin)], 0))

    def header(self, *, stamped: bool = True) -> Header:
        """With no stamp, a viewer places the message by the latest TF that it has."""
        frame = self._site.settings.frame_id if self.origin == _NO_SHIFT else self._name
        return messages.header(frame, self._stepper.stamp if stamped else 0)
