"""Publish a stream of readings, at no cost while nobody listens."""

from rclpy.node import Node
from rclpy.qos import QoSProfile

from soilsim_ros.node.rclpy_compat import PolledPublisher


class Stream(PolledPublisher):
    def __init__(self, node: Node, message_type: type, topic: str, profile: QoSProfile) -> None:
        super().__init__(node, message_type, topic, profile)
        self.listeners = 0  # as `poll` found

    def poll(self) -> bool:
        """Ask who listens, and tell whether any of them is new."""
        if not (matches := self.take_matches()):
            return False
        self.listeners = matches.current_count
        return bool(matches.total_count_change > 0 and self.listeners)

    def wants(self, has_changed: bool) -> bool:
        """Whether a subscriber lacks the present message."""
        return self.poll() or (has_changed and self.listeners > 0)
