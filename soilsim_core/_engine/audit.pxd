from libc.stdint cimport int64_t

from .world cimport World


cdef int64_t ground_volume(World* world) noexcept
cdef int audit(World* world) except -1
