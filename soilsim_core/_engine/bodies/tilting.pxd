from ..base.geometry cimport Frame
from ..data.body cimport Body
from ..data.footprint cimport Footprint
from ..data.world cimport World


cdef Frame tilted_frame(World* world, Body* body, bint aligns) noexcept nogil
cdef double lean_of(const Footprint* footprint) noexcept nogil
