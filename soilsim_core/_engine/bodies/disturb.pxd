from ..data.body cimport Body, Move
from ..data.world cimport World


cdef void mark_pressed(World* world, const Move* move) noexcept nogil
cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil
