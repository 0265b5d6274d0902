from .lattice cimport Lattice, Pocket
from .world cimport World


cdef void avalanche(
    World* world, Lattice* lattice, Pocket* source, Pocket* target, int direction, int salt
) noexcept nogil
