from .body cimport Body
from .displace cimport Sweep
from .world cimport World


cdef bint move_on_site(World* world, Body* body) noexcept nogil
cdef void join_site(World* world, Body* body) noexcept nogil
cdef void leave_site(World* world, Body* body) noexcept nogil
cdef void unstow(World* world, Body* body) noexcept nogil
cdef void settle_site(World* world, const Sweep* sweep) noexcept nogil
