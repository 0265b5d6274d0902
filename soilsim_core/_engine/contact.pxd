from .body cimport Body
from .world cimport World


cdef double clearance(World* world, Body* body, double touching) noexcept nogil
cdef double gap_to_others(World* world, Body* body) noexcept nogil
