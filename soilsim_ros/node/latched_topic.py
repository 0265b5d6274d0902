"""Publish on a latched topic, at no cost while nobody listens."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.exceptions import NameValidationException
from rclpy.node import Node

from soilsim_ros.errors import ParameterError
from soilsim_ros.node import qos
from soilsim_ros.node.process import ros_cause
from soilsim_ros.node.rclpy_compat import PolledPublisher

# RViz drops what it shows at a Reset, and does not subscribe again. So its topics are repeated this often.
REPEAT_SECONDS = 2.0
_NOTHING = object()


class LatchedTopic:
    def __init__(self, node: Node, message_type: type, name: str, *, repeats: bool = False) -> None:
        """Raises ParameterError if ROS refuses the name: it may be too long, or have another type."""
        self._node, self._message_type, self._name = node, message_type, name
        try:
            self._advertise()
        except (RuntimeError, NameValidationException) as error:
            raise ParameterError(f"cannot publish {name}: {ros_cause(error)}") from error
        self.listeners = 0  # as `poll` found
        self._shown: object = _NOTHING
        self._longest_silence = REPEAT_SECONDS if repeats else math.inf
        self._next_repeat = math.inf

    @property
    def owes_message(self) -> bool:
        """Whether a subscriber has come since the last message, or a repeat is due, as `poll` found."""
        return self.listeners > 0 and self._shown is _NOTHING

    def poll(self) -> None:
        """Ask who listens."""
        if matches := self._publisher.take_matches():
            self.listeners = matches.current_count
            if matches.total_count_change:  # even if another has left meanwhile
                self._shown = _NOTHING  # a volatile subscriber does not get the latched message
        if time.monotonic() >= self._next_repeat:
            self._shown = _NOTHING
        if self._is_latched and not self.listeners:
            # The next subscriber would take the latched message for the present. It goes with its publisher.
            self.close()
            self._advertise()

    def show(self, content: object, message: Callable[[], Any]) -> None:
        """Publish `message()`, unless all the subscribers have one with equal `content`."""
        if self.listeners and content != self._shown:
            self._publisher.publish(message())
            self._shown, self._is_latched = content, True
            self._next_repeat = time.monotonic() + self._longest_silence

    def close(self) -> None:
        self._publisher.close()

    def _advertise(self) -> None:
        self._publisher = PolledPublisher(self._node, self._message_type, self._name, qos.LATCHED)
        self._is_latched = False
