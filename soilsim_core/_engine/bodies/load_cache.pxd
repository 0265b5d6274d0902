from ..data.body cimport Body
from ..data.world cimport World


cdef void plan_stowing(World* world) noexcept nogil
cdef bint must_unstow(World* world, Body* body) noexcept nogil
