"""Hold all that relies on rclpy's internals, so that a new release of ROS has one place to break.

test/ros/test_rclpy_compat.py checks each assumption.
"""

from array import array
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.event_handler import (
    PublisherEventCallbacks,
    QoSPublisherEventType,
    QoSPublisherMatchedInfo,
    SubscriptionEventCallbacks,
)
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from std_msgs.msg import Empty

# What a serialised message starts with. A publisher takes such bytes in place of a message.
CDR_HEADER: bytes = serialize_message(Empty())[:4]


def cdr_fields(message: Any) -> bytes:
    """As plain CDR in native byte order. Each field is aligned to its size, counting from the first."""
    serialized: bytes = serialize_message(message)
    return serialized[len(CDR_HEADER) :]


def undeclared_overrides(node: Node) -> dict[str, Any]:
    """The values that the node was given, less those of parameters that it has, such as use_sim_time."""
    # The public way to list the overrides is to declare them all, and that fails on an empty list.
    return {
        name: list(override.value) if isinstance(override.value, array) else override.value
        for name, override in node._parameter_overrides.items()
        if not node.has_parameter(name)
    }


class PolledSubscription:
    """A subscription that the executor leaves alone. Its messages wait to be taken."""

    def __init__(self, node: Node, message_type: type, topic: str, profile: QoSProfile) -> None:
        self._message_type = message_type
        # With Fast DDS, waiting for a subscription's events is a busy loop while it has unread messages.
        no_events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = node.create_subscription(
            message_type,
            topic,
            lambda _: None,
            profile,
            callback_group=_NeverExecuted(),
            event_callbacks=no_events,
            raw=True,
        )

    def take(self) -> bytes | None:
        """The oldest message that waits, still serialised."""
        queue = self._subscription.handle
        with queue:
            taken = queue.take_message(self._message_type, True)
        return taken[0] if taken else None


class _NeverExecuted(MutuallyExclusiveCallbackGroup):
    def can_execute(self, entity: object) -> bool:
        return False


class PolledPublisher:
    """It is asked about its subscribers, since an event handler would slow each turn of the executor."""

    def __init__(self, node: Node, message_type: type, topic: str, profile: QoSProfile) -> None:
        self._node = node
        no_events = PublisherEventCallbacks(use_default_callbacks=False)
        self._publisher = node.create_publisher(message_type, topic, profile, event_callbacks=no_events)
        self._matches = rclpy_implementation.EventHandle(
            self._publisher.handle, QoSPublisherEventType.RCL_PUBLISHER_MATCHED
        )

    def publish(self, message: Any) -> None:
        self._publisher.publish(message)

    def take_matches(self) -> QoSPublisherMatchedInfo | None:
        """`current_count` is of the subscribers, and `total_count_change` of those new since last time."""
        return self._matches.take_event()

    def close(self) -> None:
        self._matches.destroy_when_not_in_use()
        self._node.destroy_publisher(self._publisher)
