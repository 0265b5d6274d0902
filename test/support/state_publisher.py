"""A stand-in for robot_state_publisher, which has no wheel.

It has the topics, the QoS and the limit on rate of version 3.3.3, for revolute and continuous joints.
"""

import xml.etree.ElementTree as ET

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from soilsim_ros.node import messages, qos
from soilsim_ros.tf.stamps import SECOND, nanoseconds
from soilsim_ros.tf.transform import Transform

INTERVAL = SECOND // 20  # from the default publish_frequency


def _vector(joint, tag, attribute, default="0 0 0"):
    element = joint.find(f"{tag}[@{attribute}]")
    return np.array((default if element is None else element.get(attribute)).split(), dtype=float)


def joint_transform(joint, angle):
    """The parent, the child and the transform of a URDF's <joint>."""
    assert joint.get("type") in ("revolute", "continuous")
    turn = Rotation.from_rotvec(angle * _vector(joint, "axis", "xyz", "1 0 0"))
    rotation = Rotation.from_euler("xyz", _vector(joint, "origin", "rpy")) * turn
    transform = Transform(*_vector(joint, "origin", "xyz"), *rotation.as_quat())
    return joint.find("parent").get("link"), joint.find("child").get("link"), transform


class StatePublisher:
    """Its topics are in the namespace of `node`, /tf too."""

    def __init__(self, node, robot_description):
        self.stamp = 0  # of the last transforms
        self._joints = {joint.get("name"): joint for joint in ET.fromstring(robot_description).iter("joint")}
        self._stamps = {}
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        node.create_publisher(String, "robot_description", qos.LATCHED).publish(
            String(data=robot_description)
        )
        node.create_subscription(JointState, "joint_states", self._receive, qos_profile_sensor_data)

    def _receive(self, state):
        stamp = nanoseconds(state.header.stamp)
        if stamp < min(self._stamps.get(name, 0) for name in state.name) + INTERVAL:
            return
        angles = dict(zip(state.name, state.position, strict=True))
        links = [
            joint_transform(self._joints[name], angles[name]) for name in sorted(angles.keys() & self._joints)
        ]
        self._tf.publish(messages.tf(links, stamp))
        self._stamps.update(dict.fromkeys(state.name, stamp))
        self.stamp = stamp
