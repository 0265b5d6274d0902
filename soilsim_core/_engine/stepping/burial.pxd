from ..data.body cimport Body
from ..data.world cimport World


cdef void make_dormant(World* world, Body* body) noexcept nogil
cdef void bury_jumpers(World* world) noexcept nogil
cdef bint moves_enough_to_wake(World* world, Body* body) noexcept nogil
cdef bint must_wake(World* world, Body* body) noexcept nogil
cdef void embed(World* world, Body* body) noexcept nogil
cdef void leave_overburden(World* world, Body* body) noexcept nogil
cdef bint is_buried(World* world, Body* body) noexcept nogil
