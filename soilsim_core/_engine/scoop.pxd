from .body cimport Body
from .geometry cimport Frame
from .world cimport World


cdef void scoop(World* world, Body* body, const Frame* undo) noexcept nogil
