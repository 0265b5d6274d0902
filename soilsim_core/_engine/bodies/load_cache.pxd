from ..data.body cimport Body, Group
from ..data.world cimport World


cdef void plan_caching(World* world, Group group) noexcept nogil
cdef bint must_restore_load(World* world, Body* body) noexcept nogil
