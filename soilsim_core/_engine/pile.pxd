from .lattice cimport Lattice, Pocket
from .world cimport World


cdef void pile_up(
    World* world, Lattice* lattice, Pocket* source, Pocket* lowest, int direction
) noexcept nogil
