cimport cython
from libc.stdint cimport int64_t

from soilsim_ros.tf.coordinates cimport Coordinates
from soilsim_ros.tf.noise cimport Noise
from soilsim_ros.tf.noise_meter cimport NoiseMeter
from soilsim_ros.tf.rigid cimport Rigid


cdef struct Play:
    # Like the play in a gear, along some of the axes.
    int first_axis, end_axis
    double in_motion  # deviations
    double idle  # time constants since it was last taken up
    double at_rest  # metres; it never narrows, or a low estimate of the noise would end the rest


@cython.final
cdef class Follower:
    cdef Coordinates last, smoothed, output, leapt_to
    cdef bint has_leapt
    cdef double last_step
    cdef Play plays[3]

    cdef void start_at(self, Coordinates pose, double last_step) noexcept
    cdef bint follow(self, Coordinates pose, double seconds, Noise noise) noexcept


@cython.final
cdef class NoiseFilter:
    cdef double max_noise  # what has a deviation of over this many metres passes as motion
    cdef NoiseMeter meter
    cdef Follower follower  # None while poses pass unchanged
    cdef int64_t stamp, changed_at
    cdef Rigid given
    cdef Coordinates pose

    @staticmethod
    cdef NoiseFilter starting(double max_noise, NoiseMeter meter, int64_t stamp, Rigid first)
    cdef NoiseFilter restarted(self, int64_t stamp, Rigid first)
    cdef Rigid steady(self, int64_t stamp, Rigid sample) except *
