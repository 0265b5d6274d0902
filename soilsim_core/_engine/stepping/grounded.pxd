from ..data.body cimport Body
from ..data.world cimport World


cdef bint move_on_site(World* world) noexcept nogil
cdef void join_site(World* world, bint stowing) noexcept nogil
cdef void leave_site(World* world) noexcept nogil
cdef void unstow(World* world, Body* body) noexcept nogil
cdef void settle_site(World* world) noexcept nogil
