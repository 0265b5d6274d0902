"""Decoding TF from bytes that are written here."""

import struct
from collections import Counter
from random import Random

import pytest
from tf_bytes import serialized_tf

from soilsim_ros.tf.message import decode_tf
from soilsim_ros.tf.transform import Transform

ONE_LINK = b"\0\1\0\0" + struct.pack("<IiII4sI12s4x7d", 1, 0, 0, 4, b"map", 12, b"bucket_link", *Transform())


def test_it_reads_a_big_endian_message():
    serialized = bytes(4) + struct.pack(">IiII4sI4s4x7d", 1, 2, 3, 4, b"map", 4, b"cab", *range(7))
    assert list(decode_tf(serialized)) == [("map", "cab", 2_000_000_003, Transform(*range(7)))]


def test_a_damaged_message_is_refused():
    assert list(decode_tf(ONE_LINK)) == [("map", "bucket_link", 0, Transform())]
    with pytest.raises(ValueError, match="not plain CDR"):
        decode_tf(b"\0\x0b" + ONE_LINK[2:])
    for length in range(2, 100):
        with pytest.raises(ValueError, match="ends too soon"):
            decode_tf(ONE_LINK[:length])


def test_any_damage_is_refused_or_read_within_the_message():
    random, outcomes = Random(0), Counter()
    whole = serialized_tf([("map", "cab", 5, Transform()), ("cab", "bucket_link", -5, Transform(1.0))])
    assert [sample[2] for sample in decode_tf(whole)] == [5, -5]
    for _ in range(5000):
        damaged = bytearray(whole)
        for place in random.sample(range(len(whole)), 3):
            damaged[place] = random.choice([0, 1, 128, 255])
        try:
            outcomes[len(list(decode_tf(damaged)))] += 1
        except ValueError:
            outcomes["refused"] += 1
    assert outcomes.keys() == {0, 1, 2, "refused"}
