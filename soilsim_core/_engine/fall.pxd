from libc.stdint cimport int64_t

from .geometry cimport Vec
from .world cimport World


cdef void fall(World* world, Vec point, int64_t amount) noexcept nogil
