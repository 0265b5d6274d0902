from .data.body cimport Body
from .data.gear cimport Outline
from .data.world cimport World


cdef Outline outline_of(World* world, shape) except *
cdef dict capture_gear(Body* body)
cdef int load_gear(World* world, Body* body, shape, dict state) except -1
