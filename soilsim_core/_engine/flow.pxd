# The one rule of flow: soil passes to a neighbouring pocket that is too far below it, if steel and the
# site's edge leave a way, and if there is room.

from libc.stdint cimport int64_t

from .lattice cimport GROUND, VOID, Lattice, Pocket, depth, gaps_meet, room, tops_around
from .world cimport World, wake


cdef inline bint can_pass(const Pocket* source, const Pocket* target) noexcept nogil:
    return (
        gaps_meet(source, target)
        and room(target) > 0
        and not (target.owner == VOID and source.owner == GROUND)
    )


cdef inline Pocket* next_below(const Pocket* pocket, const Pocket* neighbour) noexcept nogil:
    """The next pocket down a column, unless steel shuts all the rest off from the neighbour."""
    return pocket.below if pocket.bottom > neighbour.top else NULL


cdef inline Pocket* way_down(
    World* world, Lattice* lattice, const Pocket* source, int64_t surface, int first, int* direction
) noexcept nogil:
    """The neighbour to which soil at `surface` would slide, or NULL. Ties go to the `first` direction."""
    cdef Pocket* tops[8]
    cdef Pocket* target
    cdef Pocket* lowest = NULL
    cdef int64_t level, lowest_level = surface
    cdef int turn, heading

    tops_around(lattice, source.i, source.j, tops)
    for turn in range(first, first + 8):
        heading = turn & 7
        target = tops[heading]
        while target != NULL:
            level = target.surface + world.slopes.steepest[heading & 1]
            if level < lowest_level and can_pass(source, target):
                lowest, lowest_level, direction[0] = target, level, heading
            target = next_below(target, source)
    return lowest


cdef inline void wake_uphill(World* world, Lattice* lattice, const Pocket* target) noexcept nogil:
    """Wake the neighbours whose soil would slide into `target`."""
    cdef Pocket* tops[8]
    cdef Pocket* source
    cdef int64_t limit
    cdef int direction

    tops_around(lattice, target.i, target.j, tops)
    for direction in range(8):
        limit = target.surface + world.slopes.steepest[direction & 1]
        source = tops[direction]
        while source != NULL:
            if source.surface > limit and depth(source) > 0 and can_pass(source, target):
                wake(world, source)
            source = next_below(source, target)
