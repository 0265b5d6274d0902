from libc.stdint cimport uint64_t

from ..base.area cimport Area
from ..base.geometry cimport Box
from ..data.body cimport Body
from ..data.world cimport World


cdef bint enlist(World* world, Body* body) noexcept nogil
cdef void activate(World* world, Body* body) noexcept nogil
cdef void activate_near(World* world, const Box* box) noexcept nogil
cdef void activate_neighbours(World* world) noexcept nogil
cdef void spread_to_neighbours(World* world) noexcept nogil
cdef void activate_stirred(World* world, Area changed, uint64_t since) noexcept nogil
cdef void release_active(World* world) noexcept nogil
cdef void swap_random_state(World* world) noexcept nogil
