cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from soilsim_ros.tf.rigid cimport Rigid


@cython.final
cdef class Chain:
    cdef list links
    cdef Py_ssize_t upward_count
    cdef readonly list moving

    cpdef int64_t start(self) except? -1
    cpdef int64_t end(self) except? -1
    cpdef int64_t stamp_after(self, int64_t stamp) except? -1
    cpdef int64_t stamp_until(self, int64_t stamp) except? -1
    cdef int64_t formed(self) except? -1
    cdef bint is_like(self, Chain other) except -1
    cdef int poses_along(self, int64_t stamp, vector[Rigid]& poses) except -1
    cdef Rigid pose_at(self, int64_t stamp) except *
