cimport cython
from libcpp.deque cimport deque

from soilsim_ros.tf.coordinates cimport Coordinates


cdef struct Zigzag:
    Coordinates deviation  # a third difference, scaled to the size of the noise that it comes from
    double period  # seconds


@cython.final
cdef class Noise:
    cdef readonly double shift  # of the point that the link turns about
    cdef readonly double turn  # at LEVER
    cdef readonly double period  # seconds between new values
    # The change of position that goes with a change of the quaternion. A localisation's heading wavers about
    # the machine, which may be far from the link's origin.
    cdef double swing[3][4]

    @staticmethod
    cdef Noise found_in(deque[Zigzag]& zigzags, double least_turn)
    cdef Coordinates swing_of(self, Coordinates move) noexcept
    cdef Coordinates about_pivot(self, Coordinates move) noexcept
