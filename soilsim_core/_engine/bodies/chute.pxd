from ..data.body cimport Body
from ..data.world cimport World


cdef bint slide_off(World* world, Body* body) noexcept nogil
