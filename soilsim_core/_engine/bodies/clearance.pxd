from ..base.geometry cimport Box
from ..data.body cimport Body
from ..data.world cimport World


cdef double clearance(World* world, Body* body, double touching) noexcept nogil
cdef Box site_box(World* world, double beside, double above) noexcept nogil
cdef bint is_in_ground(World* world, Body* body) noexcept nogil
cdef bint is_covered(World* world, Body* body) noexcept nogil
cdef bint are_within(Body* body, Body* other, double gap) noexcept nogil
cdef double gap_to_others(World* world, Body* body) noexcept nogil
