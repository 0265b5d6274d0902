from .lattice cimport Pocket
from .world cimport World


cdef void avalanche(World* world, Pocket* source, Pocket* target, int direction, int salt) noexcept nogil
