# Find the neighbour to which a pocket's soil would slide most steeply, or from which it would receive soil.
#
# `way` is DOWN or UP, and a constant wherever these are called, so each is compiled twice with no test of it.

from libc.stdint cimport int64_t

from ..base.slopes cimport KEY_SCALE
from ..data.patch cimport Patch, Pocket, depth, gaps_meet, top_of
from .flow cimport DOWN, can_pass


cdef struct Steepest:
    Pocket* pocket  # NULL if none is too steep
    int64_t key  # see `Slopes.costs`


cdef inline int64_t least_margin(
    const Pocket* top, Py_ssize_t stride, int64_t straight, int64_t diagonal, int way
) noexcept nogil:
    """Negative if the highest pocket of some neighbouring column is beyond these drops. Nothing branches."""
    cdef const Pocket* before = top - stride
    cdef const Pocket* after = top + stride
    straight += way * furthest(before, top - 1, top + 1, after, way)
    diagonal += way * furthest(before - 1, before + 1, after - 1, after + 1, way)
    return min(straight, diagonal) - way * top.surface


cdef inline int64_t furthest(
    const Pocket* a, const Pocket* b, const Pocket* c, const Pocket* d, int way
) noexcept nogil:
    if way == DOWN:
        return min(a.surface, b.surface, c.surface, d.surface)
    return max(a.surface, b.surface, c.surface, d.surface)


cdef inline Steepest steepest_neighbour(
    const Patch* patch, const int64_t* costs, const Pocket* pocket, int way
) noexcept nogil:
    """Written out, since a processor guesses the branches of eight searches better than those of a loop."""
    cdef Pocket* top = top_of(patch, pocket)
    cdef Pocket* before = top - patch.stride
    cdef Pocket* after = top + patch.stride
    cdef Steepest best = Steepest(NULL, way * KEY_SCALE * pocket.surface)
    search_column(&best, pocket, after, costs[0], way)
    search_column(&best, pocket, after + 1, costs[1], way)
    search_column(&best, pocket, top + 1, costs[2], way)
    search_column(&best, pocket, before + 1, costs[3], way)
    search_column(&best, pocket, before, costs[4], way)
    search_column(&best, pocket, before - 1, costs[5], way)
    search_column(&best, pocket, top - 1, costs[6], way)
    search_column(&best, pocket, after - 1, costs[7], way)
    return best


cdef inline void search_column(
    Steepest* best, const Pocket* pocket, Pocket* beside, int64_t cost, int way
) noexcept nogil:
    """From the top down, until steel shuts the rest off."""
    cdef int64_t key
    while True:
        key = way * KEY_SCALE * beside.surface + cost
        if key < best.key:
            if can_pass(pocket, beside) if way == DOWN else gaps_meet(pocket, beside) and depth(beside) > 0:
                best[0] = Steepest(beside, key)
        if beside.bottom <= pocket.top:
            return
        beside = beside.below
