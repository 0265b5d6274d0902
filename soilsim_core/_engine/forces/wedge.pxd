from ..data.body cimport Body
from ..data.contacts cimport Strip
from ..data.world cimport World


cdef void measure_wedge(World* world, Body* body, Strip* strip) noexcept nogil
