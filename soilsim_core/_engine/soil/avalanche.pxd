from ..data.lattice cimport Pocket
from ..data.world cimport World


cdef void avalanche(World* world, Pocket* source, Pocket* target, int direction, int salt) noexcept nogil
