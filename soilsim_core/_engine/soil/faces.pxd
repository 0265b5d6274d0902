from libc.stdint cimport int64_t

from ..data.world cimport World


cdef int64_t highest_face(const World* world, int i, int j, int64_t foot) noexcept nogil
cdef int64_t lowest_scar(
    const World* world, int i, int j, int64_t floor, int64_t foot, int64_t extra, int diagonal
) noexcept nogil
