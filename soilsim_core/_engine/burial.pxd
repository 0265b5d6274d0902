from .body cimport Body
from .world cimport World


cdef void embed(World* world, Body* body) noexcept nogil
cdef void leave_overburden(World* world, Body* body) noexcept nogil
cdef bint is_buried(World* world, Body* body) noexcept nogil
