from .body cimport Body
from .world cimport World


cdef double clearance(World* world, Body* body, double touching) noexcept nogil
