from ..data.world cimport World


cdef void avalanche(World* world, bint keeps_left) noexcept nogil
