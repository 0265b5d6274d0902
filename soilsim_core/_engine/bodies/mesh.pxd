from libc.stdint cimport int64_t

from ..data.body cimport Body


cdef int set_mesh(
    Body* body, const double[:, ::1] vertices, const int64_t[:, ::1] faces, double cell_size
) except -1
cdef int set_features(Body* body, features, double cell_size) except -1
