from ..data.world cimport World


cdef void avalanche(World* world, int salt) noexcept nogil
