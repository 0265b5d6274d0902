from ..base.geometry cimport Vec
from ..data.gear cimport Gear
from ..data.world cimport World


cdef bint press_rut(World* world, Gear* gear, Vec way) noexcept nogil
