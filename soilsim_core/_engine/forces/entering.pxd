from ..base.material cimport Strength
from ..data.body cimport Body
from ..data.contacts cimport Strip
from ..data.world cimport World
from .ground_ahead cimport Ahead


cdef bint has_met_soil(
    World* world, Body* body, Strip* strip, const Strength* bank, const Ahead* ahead, double front
) noexcept nogil
cdef double entering_share(
    World* world, Body* body, const Strip* strip, const Strength* soil, double wedge
) noexcept nogil
