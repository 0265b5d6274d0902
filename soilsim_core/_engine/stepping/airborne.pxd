from ..data.body cimport Body
from ..data.world cimport World


cdef void take_off(Body* body) noexcept nogil
cdef void tilt_in_air(World* world, Body* body) noexcept nogil
cdef void tilt_cached_load(World* world, Body* body) noexcept nogil
cdef void settle_in_air(World* world, Body* body) noexcept nogil
