from ..data.body cimport Body
from ..data.world cimport World


cdef void find_edges(World* world, Body* body) noexcept nogil
