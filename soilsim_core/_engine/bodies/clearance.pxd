from libc.stdint cimport uint64_t

from ..data.body cimport Body
from ..data.world cimport World


cdef double clearance(World* world, Body* body, double touching) noexcept nogil
cdef bint is_in_ground(World* world, Body* body) noexcept nogil
cdef bint is_covered(World* world, Body* body) noexcept nogil
cdef bint has_ground_changed_near(World* world, Body* body, uint64_t since) noexcept nogil
cdef bint are_within(Body* body, Body* other, double gap) noexcept nogil
cdef bint are_neighbours(const Body* body, const Body* other) noexcept nogil
cdef double gap_to_others(World* world, Body* body) noexcept nogil
