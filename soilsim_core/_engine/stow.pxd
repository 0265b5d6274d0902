from .body cimport Body
from .world cimport World


cdef bint can_stow(World* world, Body* body) noexcept nogil
cdef bint must_unstow(World* world, Body* body) noexcept nogil
