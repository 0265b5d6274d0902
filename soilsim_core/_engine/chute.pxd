from .body cimport Body
from .world cimport World


cdef bint slide_off(World* world, Body* body) noexcept nogil
