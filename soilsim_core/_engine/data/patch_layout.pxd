from ..base.area cimport Area
from .body cimport Body
from .patch cimport Pocket
from .world cimport World


cdef void open_air(World* world, Body* body) noexcept nogil
cdef void cover(World* world, Area area) noexcept nogil
cdef Pocket* grow_around(World* world, Pocket* pocket) noexcept nogil
