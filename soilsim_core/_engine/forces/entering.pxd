from ..base.material cimport Strength
from ..data.body cimport Body
from ..data.contacts cimport Strip
from ..data.world cimport World


cdef bint has_met_soil(World* world, Body* body, Strip* strip, double at_steel, double depth) noexcept nogil
cdef double entering_share(
    World* world, Body* body, const Strip* strip, const Strength* soil, double front, double wedge
) noexcept nogil
