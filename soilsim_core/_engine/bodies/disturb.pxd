from ..data.body cimport Body
from ..data.world cimport World


cdef void note_undersides(World* world, Body* body) noexcept nogil
cdef void mark_pressed(World* world) noexcept nogil
cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil
