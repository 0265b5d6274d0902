"""The decoder of TF must read what ROS writes."""

import numpy as np
import pytest
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from soilsim_ros.node import messages
from soilsim_ros.tf.message import decode_tf
from soilsim_ros.tf.samples import sample_of
from soilsim_ros.tf.transform import Transform


@pytest.mark.parametrize("count", [0, 1, 200])
def test_it_reads_what_ros_writes_whatever_the_lengths_of_the_names(count):
    random = np.random.default_rng(count)
    message = TFMessage()
    for _ in range(count):
        parent, child = ("".join(random.choice(list("a/ö"), random.integers(12))) for _ in range(2))
        stamp = int(random.integers(-(2**60), 2**60))
        message.transforms += messages.tf([(parent, child, Transform(*random.random(7)))], stamp).transforms
    assert list(decode_tf(serialize_message(message))) == list(map(sample_of, message.transforms))
