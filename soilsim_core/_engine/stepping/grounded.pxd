from ..data.body cimport Body, Group
from ..data.world cimport World


cdef void unlink_group(World* world, Group group) noexcept nogil
cdef void place_group(World* world, Group group) noexcept nogil
cdef void scoop_group(World* world, Group group) noexcept nogil
cdef bint disturb_group(World* world, Group group) noexcept nogil
cdef void end_moves(World* world, Group group) noexcept nogil
cdef void join_site(World* world, Group group, bint caching) noexcept nogil
cdef void leave_site(World* world, Group group) noexcept nogil
cdef void restore_load(World* world, Body* body) noexcept nogil
cdef void settle_site(World* world) noexcept nogil
