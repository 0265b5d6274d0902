"""Send the TF of a benchmark of the node. Each sender gives its stamps, which are the times of sending."""

import time
from collections.abc import Iterable, Iterator

import crowd
import fleet
import numpy as np
import rclpy
from numpy.typing import NDArray
from tf2_msgs.msg import TFMessage
from tf_bytes import serialized_tf

from soilsim_ros.node import qos

_FLEET_RATE = 200
_BURSTS = 10  # in each period of the crowd
_PATIENCE_SECONDS = 60.0

Stamps = NDArray[np.int64]


def send_fleet(seconds: float) -> Stamps:
    """All three machines are in each message."""
    return _send(list(fleet.links(tick / _FLEET_RATE)) for tick in _ticks(seconds, _FLEET_RATE))


def send_crowd(count: int, seconds: float) -> Stamps:
    """Each machine has messages and stamps of its own, and they are spread over the period."""
    machines = crowd.Crowd(count)
    return _send(
        machines.links(number, tick // _BURSTS)
        for tick in _ticks(seconds, crowd.RATE * _BURSTS)
        for number in range(tick % _BURSTS, count, _BURSTS)
    )


def _send(messages: Iterable[list[fleet.Link]]) -> Stamps:
    rclpy.init(args=[])
    publisher = rclpy.create_node("machines").create_publisher(TFMessage, "/tf", qos.TF)
    deadline, stamps = time.monotonic() + _PATIENCE_SECONDS, []
    while not publisher.get_subscription_count() and time.monotonic() < deadline:
        time.sleep(0.01)
    for links in messages:
        stamps.append(stamp := time.time_ns())
        publisher.publish(serialized_tf([(parent, child, stamp, pose) for parent, child, pose in links]))
    return np.array(stamps)


def _ticks(seconds: float, rate: int) -> Iterator[int]:
    start = time.monotonic()
    for tick in range(round(seconds * rate)):
        time.sleep(max(start + tick / rate - time.monotonic(), 0))
        yield tick
