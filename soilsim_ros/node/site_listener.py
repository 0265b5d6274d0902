"""Subscribe to the topic that brings the site, until a message on it will do."""

from collections.abc import Callable
from typing import Any

from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import PointCloud2

from soilsim_ros.config.site import Survey
from soilsim_ros.errors import ParameterError
from soilsim_ros.node.process import ros_cause
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.site_intake import SiteIntake


class SiteListener:
    def __init__(self, node: Node, simulation: Simulation, survey: Survey, now: Callable[[], int]) -> None:
        self._node, self._now = node, now
        self._type = GridMap if survey.grid_map else PointCloud2
        self._name = survey.grid_map or survey.point_cloud
        self._topic = node.resolve_topic_name(self._name)
        self._intake = SiteIntake(
            simulation, survey, self._topic, lambda text: node.get_logger().info(text), is_live=True
        )
        # What keeps the site from starting. None once it has come.
        self.obstacle: str | None = f"waiting for a {self._type.__name__} on {self._topic}"
        # The newest message may always be ahead of TF, so the one from the poll before is kept too.
        self._older: list[Any] = []
        self._newest: list[Any] = []
        self._subscriptions: dict[tuple[int, int], Subscription] = {}
        # Before any publisher is known, so as to catch one that sends once and latches nothing.
        try:
            self._subscribe(ReliabilityPolicy.RELIABLE, DurabilityPolicy.VOLATILE)
        except RuntimeError as error:
            raise ParameterError(f"terrain: cannot read {self._topic}: {ros_cause(error)}") from error

    def poll(self) -> None:
        if self.obstacle is None:
            return
        # No one profile gets latched messages, and also matches a volatile or best-effort publisher.
        for publisher in self._node.get_publishers_info_by_topic(self._name):
            if publisher.topic_type.endswith(f"/{self._type.__name__}"):
                self._subscribe(publisher.qos_profile.reliability, publisher.qos_profile.durability)
            else:
                self.obstacle = f"{self._topic} is a {publisher.topic_type}, not a {self._type.__name__}"
        if held := self._older + self._newest:
            self._older, self._newest = self._intake.offer(held, self._now)[-1:], []
            self.obstacle = self._intake.obstacle
        if self.obstacle is None:
            self._close()

    def _subscribe(self, reliability: int, durability: int) -> None:
        if (reliability, durability) not in self._subscriptions:
            profile = QoSProfile(depth=1, reliability=reliability, durability=durability)
            self._subscriptions[reliability, durability] = self._node.create_subscription(
                self._type, self._name, self._receive, profile
            )

    def _receive(self, message: Any) -> None:
        self._newest = [message]

    def _close(self) -> None:
        """Later messages must not undo the digging."""
        for subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)
