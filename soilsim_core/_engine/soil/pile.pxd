from ..data.world cimport World


cdef bint pile_up(World* world, size_t most_pockets) noexcept nogil
