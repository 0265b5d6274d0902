from ..base.area cimport Area
from .body cimport Body
from .patch cimport Patch
from .world cimport World


cdef bint write_load(const Patch* patch, Body* body) noexcept nogil
cdef Area write_ground(World* world) noexcept nogil
