from ..data.world cimport World


cdef void scoop(World* world) noexcept nogil
