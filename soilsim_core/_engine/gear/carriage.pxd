from ..base.geometry cimport Box, Frame
from ..data.gear cimport Gear, Outline


cdef void lay_out_treads(Gear* gear, Outline outline) noexcept nogil
cdef Frame carriage_of(const Outline* outline, const Frame* frame) noexcept nogil
cdef double rim_travel(
    const Gear* gear, const Frame* start, const Frame* carriage, const Frame* end
) noexcept nogil
cdef Box box_of(const Gear* gear) noexcept nogil
