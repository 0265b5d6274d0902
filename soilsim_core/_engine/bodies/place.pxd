from ..base.geometry cimport Frame
from ..data.body cimport Body
from ..data.world cimport World


cdef void place(World* world, Body* body, const Frame* frame) noexcept nogil
cdef void shift(Body* body, int di, int dj, int rise) noexcept nogil
