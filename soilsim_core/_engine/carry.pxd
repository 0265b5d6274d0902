from .body cimport Body
from .geometry cimport Frame
from .world cimport Scratch


cdef void place_and_carry(Scratch* scratch, Body* body, const Frame* frame) noexcept nogil
