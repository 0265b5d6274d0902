"""Gives bodies their shapes, from robot descriptions that may come late or change."""

from functools import partial

from rclpy.node import Node
from std_msgs.msg import String

from soilsim_ros import qos
from soilsim_ros.body_parameters import DescribedLink
from soilsim_ros.parameter_types import REFUSALS, one_line
from soilsim_ros.process import ros_cause
from soilsim_ros.simulation import Simulation


class DescriptionListener:
    """For one body. It subscribes by itself, so that a body added later gets latched descriptions too."""

    def __init__(self, node: Node, simulation: Simulation, body: str, source: DescribedLink) -> None:
        self._node, self._simulation, self._body, self._source = node, simulation, body, source
        # A node in a namespace may serve a robot in that namespace, or one at the root. The first wins.
        names = [source.topic] if source.topic[0] in "/~" else [source.topic, f"/{source.topic}"]
        topics = {node.resolve_topic_name(name): name for name in names}
        self._topics = list(topics)
        self._heard: dict[str, str] = {}
        self._subscriptions = []
        for topic, name in topics.items():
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
        topics = " or ".join(self._topics)
        waiting = f"waiting for a latched description with link '{self._source.link}' on {topics}"
        others = [
            topic
            for topic, _ in self._node.get_topic_names_and_types()
            if topic.endswith("description") and topic not in self._topics
        ]
        return waiting + (f": set {self._body}.topic to use {' or '.join(others)}" if others else "")

    def _receive(self, topic: str, message: String) -> None:
        if topic not in self._topics or self._heard.get(topic) == message.data:
            return
        self._heard[topic] = message.data
        log, body = self._node.get_logger(), self._body
        try:
            is_new = self._simulation.set_shape(body, self._source.shape_in(message.data))
        except REFUSALS as error:
            outcome = "keeps its shape" if self._simulation.bodies[body].shape else "has no shape"
            log.error(f"{body} {outcome}, since {topic} will not do: {one_line(error)}")
            return
        del self._topics[self._topics.index(topic) + 1 :]
        if is_new:
            log.info(f"{body} has the shape of link '{self._source.link}' on {topic}")
