from libc.stdint cimport int64_t

from .lattice cimport Pocket
from .world cimport World, wake_lowered


cdef void undermine(World* world, Pocket* target) noexcept nogil
cdef bint is_undermining(World* world, const Pocket* target, const Pocket* bank, int direction) noexcept nogil


cdef inline int64_t cut_down(World* world, Pocket* pocket, int64_t level) noexcept nogil:
    """Take away all the soil above `level`, and return how much that is."""
    cdef int64_t amount = pocket.surface - level
    pocket.surface, pocket.floor = level, min(pocket.floor, level)
    wake_lowered(world, pocket)
    return amount
