from .body cimport Body
from .touch cimport Strip
from .world cimport World


cdef void measure_wedge(World* world, Body* body, Strip* strip) noexcept nogil
