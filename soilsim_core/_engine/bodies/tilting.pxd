from ..base.geometry cimport Frame, Vec
from ..data.body cimport Body
from ..data.footprint cimport Footprint
from ..data.world cimport World


cdef struct Tilt:
    Frame frame
    Vec up  # for which its load is to settle, in the body's frame


cdef Tilt choose_tilt(World* world, Body* body, bint aligns) noexcept nogil
cdef double lean_of(const Footprint* footprint) noexcept nogil
