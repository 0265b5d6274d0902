from ..data.body cimport Body
from ..data.world cimport World


cdef void find_presses(World* world, Body* body) noexcept nogil
cdef void list_pressing(Body* body) noexcept nogil
