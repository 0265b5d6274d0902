from libc.stdint cimport int64_t

from ..data.ground cimport Column
from ..data.patch cimport Pocket
from ..data.world cimport World


cdef int64_t press_down(World* world, Pocket* ground, int64_t most) noexcept nogil
cdef double relative_density(World* world, int i, int j, Column column) noexcept nogil
cdef int64_t make_way(World* world, Pocket* ground, int64_t top) noexcept nogil
