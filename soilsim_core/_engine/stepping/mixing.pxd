from libc.stdint cimport int64_t

from ..data.ground cimport Spoil
from ..data.world cimport World


cdef void mix_spoil(World* world) noexcept nogil
cdef void give_to_pool(World* world, Spoil* spoil, int64_t room) noexcept nogil
