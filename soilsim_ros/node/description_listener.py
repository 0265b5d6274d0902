"""Subscribe to the robot descriptions that give bodies their shapes."""

from functools import partial

from rclpy.node import Node
from std_msgs.msg import String

from soilsim_ros.config.body import BodySettings, DescribedLink
from soilsim_ros.config.link_shapes import report_shape
from soilsim_ros.node import qos
from soilsim_ros.node.process import ros_cause
from soilsim_ros.session.body_registry import BodyRegistry
from soilsim_ros.session.shape_source import ShapeSource


def log_shape(node: Node, name: str, body: BodySettings) -> None:
    report_shape(
        name,
        body,
        lambda text: node.get_logger().info(text),  # rclpy allows a line of source only one severity
        lambda text: node.get_logger().warning(text),
    )


class DescriptionListener:
    """For one body. It subscribes by itself, so that a body added later gets latched descriptions too."""

    def __init__(self, node: Node, bodies: BodyRegistry, body: str, source: DescribedLink) -> None:
        self._node, self._bodies = node, bodies
        self._source = ShapeSource(bodies, body, source, node.resolve_topic_name)
        self._subscriptions = []
        for topic, name in self._source.names.items():
            try:
                receive = partial(self._receive, topic)
                self._subscriptions.append(node.create_subscription(String, name, receive, qos.DESCRIPTION))
            except RuntimeError as error:  # such as for a topic that the node uses with another type
                node.get_logger().error(f"{body} cannot read {topic}: {ros_cause(error)}")

    def close(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def obstacle(self) -> str:
        """Why the body has no shape yet."""
        topics = (topic for topic, _ in self._node.get_topic_names_and_types())
        return f"waiting for a latched {self._source.wanted}{self._source.hint(topics)}"

    def _receive(self, topic: str, message: String) -> None:
        try:
            for name in self._source.receive(topic, message.data):
                log_shape(self._node, name, self._bodies[name])
        except ValueError as error:
            self._node.get_logger().error(str(error))
