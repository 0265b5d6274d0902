from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from soilsim_ros.tf.rigid cimport Rigid


cdef class TfMessage:
    cdef list parents, children
    cdef vector[int64_t] stamps
    cdef vector[Rigid] poses
    cdef readonly int64_t newest  # of the stamps, or NEVER

    cdef int append(self, str parent, str child, int64_t stamp, Rigid pose) except -1
