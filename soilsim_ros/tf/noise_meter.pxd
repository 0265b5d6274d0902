cimport cython
from libc.stdint cimport int64_t
from libcpp.deque cimport deque

from soilsim_ros.tf.coordinates cimport Coordinates
from soilsim_ros.tf.noise cimport Noise, Zigzag


@cython.final
cdef class NoiseMeter:
    cdef Noise noise  # None while the link is clean
    # Each has the newest last.
    cdef int64_t stamps[4]
    cdef Coordinates poses[4]
    cdef Coordinates differences[3]
    cdef int poses_missing
    cdef double evidence
    cdef deque[Zigzag] zigzags
    cdef size_t new_zigzags

    cdef int add(self, int64_t stamp, Coordinates pose) except -1
    cdef NoiseMeter carried_over(self)
    cdef void count(self, double evidence) noexcept
    cdef int keep(self, Coordinates difference) except -1
    cdef bint is_zigzag(self) noexcept
    cdef Coordinates third_difference(self) noexcept
