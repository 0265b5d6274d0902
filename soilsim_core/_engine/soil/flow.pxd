# The one rule of flow: soil passes to a neighbouring pocket that is too far below it, if steel, holes and
# the site's edge leave a way, and if there is room.

from ..base.slopes cimport Slopes
from ..data.patch cimport GROUND, VOID, Pocket, depth, gaps_meet, room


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
