from ..base.containers cimport vector
from ..data.body cimport Body, Group
from ..data.world cimport World


cdef bint plan_caching(World* world, Group group) noexcept nogil
cdef void find_sharers(World* world, Body* body, vector[Body*]* sharers) noexcept nogil
cdef bint must_restore_load(World* world, Body* body) noexcept nogil
