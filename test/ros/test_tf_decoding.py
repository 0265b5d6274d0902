import struct

import numpy as np
import pytest
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from soilsim_ros.node import messages
from soilsim_ros.tf.cdr import decode_tf
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import sample_of

ONE_LINK = serialize_message(messages.tf([("map", "bucket_link", Transform())], 0))


@pytest.mark.parametrize("count", [0, 1, 200])
def test_it_reads_what_ros_writes_whatever_the_lengths_of_the_names(count):
    random = np.random.default_rng(count)
    message = TFMessage()
    for _ in range(count):
        parent, child = ("".join(random.choice(list("a/ö"), random.integers(12))) for _ in range(2))
        stamp = int(random.integers(-(2**60), 2**60))
        message.transforms += messages.tf([(parent, child, Transform(*random.random(7)))], stamp).transforms
    assert decode_tf(serialize_message(message)) == list(map(sample_of, message.transforms))


def test_it_reads_a_big_endian_message():
    serialized = bytes(4) + struct.pack(">IiII4sI4s4x7d", 1, 2, 3, 4, b"map", 4, b"cab", *range(7))
    assert decode_tf(serialized) == [("map", "cab", 2_000_000_003, Transform(*range(7)))]


def test_a_damaged_message_is_refused():
    with pytest.raises(ValueError, match="not plain CDR"):
        decode_tf(b"\0\x0b" + ONE_LINK[2:])
    for length in range(2, 100):
        with pytest.raises(ValueError, match="ends too soon"):
            decode_tf(ONE_LINK[:length])
