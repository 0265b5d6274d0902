from ..data.body cimport Body
from ..data.world cimport World


cdef void unlink_moving(World* world, Body* body) noexcept nogil
cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil
cdef void forget_pressed(World* world) noexcept nogil
