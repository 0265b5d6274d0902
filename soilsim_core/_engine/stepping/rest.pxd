from ..data.world cimport World


cdef void come_to_rest(World* world) noexcept nogil
cdef bint wake_bodies(World* world) noexcept nogil
