from ..data.lattice cimport Lattice, Pocket
from ..data.world cimport World


cdef bint pile_up(
    World* world, Lattice* lattice, Pocket* source, Pocket* lowest, int direction, size_t most_pockets
) noexcept nogil
