from .body cimport Body
from .geometry cimport Frame
from .world cimport World


cdef void place(World* world, Body* body, const Frame* frame) noexcept nogil
cdef void shift(Body* body, int di, int dj, int rise) noexcept nogil
