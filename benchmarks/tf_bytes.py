"""Serialise a tf2_msgs/TFMessage quickly, so that making a benchmark's TF costs less than following it."""

import struct
from collections.abc import Sequence
from functools import cache

from soilsim_ros.tf.samples import Sample
from soilsim_ros.tf.stamps import SECOND

_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_COUNT, _STAMP, _POSE = struct.Struct("<I"), struct.Struct("<iI"), struct.Struct("<7d")


def serialized_tf(samples: Sequence[Sample]) -> bytes:
    fields = bytearray(_COUNT.pack(len(samples)))
    for parent, child, stamp, pose in samples:
        fields += _STAMP.pack(*divmod(stamp, SECOND)) + _text(parent) + _text(child)
        fields += bytes(-len(fields) % 8) + _POSE.pack(*pose)
    return _LITTLE_ENDIAN_CDR + fields


@cache
def _text(name: str) -> bytes:
    closed = name.encode() + b"\0"
    return _COUNT.pack(len(closed)) + closed + bytes(-len(closed) % 4)
