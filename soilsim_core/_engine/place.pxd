from .body cimport Body, Footprint
from .geometry cimport Frame
from .world cimport Scratch


cdef void place(Scratch* scratch, Body* body, const Frame* frame, Footprint* footprint) noexcept nogil
cdef void shift(Body* body, int di, int dj, int rise) noexcept nogil
