from ..data.gear cimport Gear, Tread
from ..data.world cimport World


cdef void feel_ground(World* world, Gear* gear, bint has_moved) noexcept nogil
cdef bint is_stale(World* world, Gear* gear) noexcept nogil
cdef Tread tread_now(World* world, Gear* gear, int row, int column) noexcept nogil
