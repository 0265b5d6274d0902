from .body cimport Body
from .world cimport World


cdef void find_edges(World* world, Body* body) noexcept nogil
