"""What the node assumes of rclpy's internals. After a new release of ROS, look here first."""

import struct
import time
from uuid import uuid4

import pytest
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from robot_stack import TIMEOUT
from sensor_msgs.msg import Temperature
from std_msgs.msg import Header, String

from soilsim_ros.node import qos
from soilsim_ros.node.rclpy_compat import (
    CDR_HEADER,
    PolledPublisher,
    PolledSubscription,
    cdr_fields,
    undeclared_overrides,
)

KEPT = QoSProfile(depth=10, durability=qos.LATCHED.durability)


@pytest.fixture
def node(ros):
    node = rclpy.create_node("compat", namespace=f"n{uuid4().hex}")
    yield node
    node.destroy_node()


def awaited(poll):
    deadline = time.monotonic() + TIMEOUT
    while not (result := poll()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def matches_at(publisher, count):
    """Waits for that many subscribers, and gives how many came meanwhile."""
    arrivals = []

    def is_reached():
        matches = publisher.take_matches()
        arrivals.append(matches.total_count_change if matches else 0)
        return matches and matches.current_count == count

    awaited(is_reached)
    return sum(arrivals)


def test_overrides_are_plain_values_and_an_empty_list_is_among_them(ros):
    given = ["size:=[1.0, 2.0]", "bodies:=[]", "soil.preset:=loam", "use_sim_time:=true"]
    arguments = [word for each in given for word in ("-p", each)]
    node = rclpy.create_node("compat", cli_args=["--ros-args", *arguments])
    overrides = undeclared_overrides(node)
    node.destroy_node()
    assert overrides == {"size": [1.0, 2.0], "bodies": None, "soil.preset": "loam"}


def test_fields_are_plain_cdr_in_native_order_and_aligned_from_the_first():
    message = Temperature(header=Header(frame_id="site"), temperature=1.5, variance=2.5)
    message.header.stamp.sec = 7
    fields = cdr_fields(message)
    assert len(fields) == 40
    assert struct.unpack("=iII5s7x2d", fields) == (7, 0, 5, b"site\0", 1.5, 2.5)
    assert deserialize_message(CDR_HEADER + fields, Temperature) == message


def test_published_bytes_wait_in_order_for_a_polled_subscription_though_the_executor_spins(node):
    polled, heard = PolledSubscription(node, String, "words", KEPT), []
    node.create_subscription(String, "words", lambda message: heard.append(message.data), KEPT)
    publisher, words = PolledPublisher(node, String, "words", KEPT), ["cut", "carry", "dump"]
    assert polled.take() is None
    for word in words:
        publisher.publish(CDR_HEADER + cdr_fields(String(data=word)))
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    awaited(lambda: executor.spin_once(0.01) or heard == words)
    assert [deserialize_message(awaited(polled.take), String).data for _ in words] == words
    assert polled.take() is None
    publisher.close()


def test_a_polled_publisher_counts_subscribers_and_arrivals_with_no_executor(node):
    publisher = PolledPublisher(node, String, "words", KEPT)
    first, _ = (node.create_subscription(String, "words", print, KEPT) for _ in range(2))
    assert matches_at(publisher, 2) == 2
    node.destroy_subscription(first)
    assert matches_at(publisher, 1) == 0
    publisher.close()


def test_closing_a_polled_publisher_takes_it_off_the_network(node):
    publisher, topic = PolledPublisher(node, String, "words", KEPT), node.resolve_topic_name("words")
    awaited(lambda: node.count_publishers(topic) == 1)
    publisher.close()
    awaited(lambda: node.count_publishers(topic) == 0)
