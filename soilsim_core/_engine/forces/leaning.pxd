from ..data.body cimport Body
from ..data.world cimport World


cdef void lean_on(World* world, Body* body) noexcept nogil
