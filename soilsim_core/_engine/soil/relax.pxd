from ..data.world cimport World


cdef bint relax(World* world, bint may_pause) noexcept nogil
