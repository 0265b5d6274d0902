from libc.stdint cimport uint32_t

from ..data.body cimport Body
from ..data.world cimport World


cdef void measure_wedges(World* world, Body* body, uint32_t wanted) noexcept nogil
