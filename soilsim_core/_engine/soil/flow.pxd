# The one rule of flow: soil passes to a neighbouring pocket that is too far below it, if steel, holes and
# the site's edge leave a way, and if there is room.

from libc.stdint cimport int64_t

from ..data.directions cimport STEP_I, STEP_J
from ..data.patch cimport GROUND, VOID, Patch, Pocket, depth, gaps_meet, is_roofed, room, top_beside
from ..data.world cimport Slopes


cdef enum:
    DOWN = 1
    UP = -1


cdef inline bint can_pass(const Pocket* source, const Pocket* target) noexcept nogil:
    return (
        gaps_meet(source, target)
        and room(target) > 0
        and (target.owner >= GROUND or (target.owner == VOID and source.owner != GROUND))
    )


cdef inline bint would_slide(
    const Slopes* slopes, const Pocket* source, const Pocket* target, int direction
) noexcept nogil:
    return (
        source.surface - target.surface > slopes.steepest[direction & 1]
        and depth(source) > 0
        and can_pass(source, target)
    )


cdef inline Pocket* next_below(const Pocket* pocket, const Pocket* neighbour) noexcept nogil:
    """The next pocket down a column, unless steel shuts all the rest off from the neighbour."""
    return pocket.below if pocket.bottom > neighbour.top else NULL


cdef inline Pocket* facing(const Patch* patch, Pocket* pocket, int direction, bint roofed) noexcept nogil:
    """The neighbouring column's highest pocket under this one's ceiling: mostly the only one in reach.

    Passing `roofed` as a constant lets the compiler drop the search under an open sky.
    """
    if not roofed:
        return pocket + (STEP_I[direction] * <Py_ssize_t>patch.stride + STEP_J[direction])
    cdef Pocket* beside = top_beside(patch, pocket, direction)
    while beside.top >= pocket.ceiling and beside.below != NULL:
        beside = beside.below
    return beside


cdef inline int steepest_way(
    const Patch* patch, const Slopes* slopes, Pocket* pocket, int way, int salt
) noexcept nogil:
    """The direction in which the facing pocket is furthest DOWN or UP."""
    if is_roofed(pocket):
        return best_direction(patch, slopes, pocket, way, salt, True)
    return best_direction(patch, slopes, pocket, way, salt, False)


cdef inline int best_direction(
    const Patch* patch, const Slopes* slopes, Pocket* pocket, int way, int salt, bint roofed
) noexcept nogil:
    """The direction rides in the low bits, mixed with `salt` to settle ties, so nothing branches."""
    cdef int64_t level, best = 0x7FFFFFFFFFFFFFFF
    cdef int direction
    for direction in range(8):
        level = way * facing(patch, pocket, direction, roofed).surface + slopes.steepest[direction & 1]
        best = min(best, level * 8 + (direction ^ salt))
    return (best & 7) ^ salt
