"""Hold the transforms of one tf2_msgs/TFMessage, and decode them from CDR.

rclpy is far slower: it builds six objects for each transform.
"""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy
from libcpp.algorithm cimport reverse

from soilsim_ros.tf.transform cimport rigid_of, transform_of

import sys

from soilsim_ros.tf import stamps

cdef int64_t SECOND = stamps.SECOND, NEVER = stamps.NEVER

# CDR's first two bytes give the byte order. Fields are aligned to their size, counting from the fifth byte.
cdef size_t FIRST_FIELD = 4
cdef dict IS_SWAPPED = {b"\0\0": sys.byteorder != "big", b"\0\1": sys.byteorder != "little"}


cdef class TfMessage:
    """Its samples, with no Python object for each number."""

    def __init__(self, samples=()):
        self.parents, self.children, self.newest = [], [], NEVER
        for parent, child, stamp, transform in samples:
            self.append(parent, child, stamp, rigid_of(transform))

    def __iter__(self):
        cdef size_t i
        for i in range(self.stamps.size()):
            yield self.parents[i], self.children[i], self.stamps[i], transform_of(self.poses[i])

    cdef int append(self, str parent, str child, int64_t stamp, Rigid pose) except -1:
        self.parents.append(parent)
        self.children.append(child)
        self.stamps.push_back(stamp)
        self.poses.push_back(pose)
        self.newest = max(self.newest, stamp)
        return 0


cdef struct Reader:
    const char* data
    size_t size, at
    bint is_swapped


def decode_tf(serialized):
    """Raises ValueError for a damaged message."""
    cdef bytes data = bytes(serialized)
    cdef TfMessage message = TfMessage()
    cdef int32_t seconds = 0
    cdef uint32_t nanoseconds = 0
    cdef Rigid pose
    if (is_swapped := IS_SWAPPED.get(data[:2])) is None:
        raise ValueError(f"its encoding is 0x{data[:2].hex()}, and not plain CDR")
    cdef Reader reader = Reader(data, len(data), FIRST_FIELD, is_swapped)
    cdef uint32_t _, count = read_length(&reader)
    for _ in range(count):
        read_numbers(&reader, &seconds, 4, 1)
        read_numbers(&reader, &nanoseconds, 4, 1)
        parent, child = read_text(&reader), read_text(&reader)
        read_numbers(&reader, &pose, 8, 7)
        message.append(parent, child, seconds * SECOND + nanoseconds, pose)
    return message


cdef inline const char* take(Reader* reader, size_t size) except NULL:
    if reader.at + size > reader.size:
        raise ValueError("it ends too soon")
    reader.at += size
    return reader.data + reader.at - size


cdef inline int read_numbers(Reader* reader, void* numbers, size_t size, size_t count) except -1:
    cdef size_t i
    reader.at += (FIRST_FIELD - reader.at) % size
    memcpy(numbers, take(reader, size * count), size * count)
    if reader.is_swapped:
        for i in range(count):
            reverse(<char*>numbers + i * size, <char*>numbers + (i + 1) * size)
    return 0


cdef inline uint32_t read_length(Reader* reader) except? 0:
    cdef uint32_t length = 0
    read_numbers(reader, &length, 4, 1)
    return length


cdef inline str read_text(Reader* reader):
    cdef uint32_t length = read_length(reader)  # with a closing zero
    return PyUnicode_DecodeUTF8(take(reader, length), length - 1 if length else 0, "replace")
