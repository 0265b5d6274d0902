"""Decode a serialised tf2_msgs/TFMessage. rclpy is far slower: it builds six objects for each transform."""

import struct

from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import Sample

# CDR's first two bytes give the byte order. Fields are aligned to their size, counting from the fifth byte.
_FIRST_FIELD = 4
_LAYOUTS = {
    mark: tuple(struct.Struct(order + fields).unpack_from for fields in ("I", "iII", "7d"))
    for mark, order in ((b"\0\0", ">"), (b"\0\1", "<"))
}


def decode_tf(serialized: bytes) -> list[Sample]:
    """Raises ValueError for a damaged message."""
    if serialized[:2] not in _LAYOUTS:
        raise ValueError(f"its encoding is 0x{serialized[:2].hex()}, and not plain CDR")
    read_length, read_stamp_and_length, read_pose = _LAYOUTS[serialized[:2]]
    data, at, samples = serialized[_FIRST_FIELD:], 4, []
    try:
        for _ in range(read_length(data)[0]):
            seconds, nanoseconds, length = read_stamp_and_length(data, at)
            parent, at = _text(data, at + 12, length, 4)
            child, at = _text(data, at + 4, read_length(data, at)[0], 8)
            samples.append(
                (parent, child, seconds * SECOND + nanoseconds, Transform._make(read_pose(data, at)))
            )
            at += 56
    except struct.error:
        raise ValueError("it ends too soon") from None
    return samples


def _text(data: bytes, start: int, length: int, alignment: int) -> tuple[str, int]:
    """Also gives where the next field starts, which has that alignment. `length` counts a closing zero."""
    end = start + length
    return data[start : end - 1].decode(errors="replace"), end + -end % alignment
