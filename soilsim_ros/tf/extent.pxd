cimport cython
from libc.stdint cimport int64_t

from soilsim_ros.tf.rigid cimport Point, Rigid


cdef struct Bounds:
    # In plan, since soil falls from any height.
    double west, south, east, north


@cython.final
cdef class Box:
    cdef Point centre, half
    cdef double radius  # about the frame's origin

    cdef Bounds at(self, Rigid pose) noexcept


@cython.final
cdef class Extent:
    cdef Box box
    cdef int64_t stamp, base_stamp  # the base is where the speed is measured from
    cdef Rigid base
    cdef Bounds bounds
    # The speeds are the greatest in this spell of SPEED_MEMORY, and in the one before.
    cdef int64_t spell
    cdef double speed, earlier_speed

    cdef void note(self, int64_t stamp, Rigid pose, bint is_motion) noexcept
    cdef bint may_meet(self, Extent other, int64_t stamp) noexcept
    cdef double top_speed(self) noexcept
    cdef double travel(self, int64_t stamp) noexcept
