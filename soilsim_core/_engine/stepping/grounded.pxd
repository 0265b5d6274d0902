from ..data.body cimport Body, Group
from ..data.world cimport World


cdef void place_group(World* world, Group group) noexcept nogil
cdef bint disturb_group(World* world, Group group) noexcept nogil
cdef void drop_strays(World* world, Body* body) noexcept nogil
cdef void end_moves(World* world, Group group) noexcept nogil
cdef void join_site(World* world, Group group, bint caching) noexcept nogil
cdef void leave_site(World* world, Group group) noexcept nogil
cdef void restore_load(World* world, Body* body) noexcept nogil
