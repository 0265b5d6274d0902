from ..data.world cimport World


cdef void relax(World* world) noexcept nogil
