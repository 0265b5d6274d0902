from ..base.geometry cimport Frame
from ..data.body cimport Body
from ..data.world cimport World


cdef void scoop(World* world, Body* body, const Frame* undo) noexcept nogil
