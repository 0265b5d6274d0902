# The one rule of flow: soil passes to a neighbouring pocket that is too far below it, if steel and the
# site's edge leave a way, and if there is room.
#
# `tops` are the eight pockets from `look_around`. Mostly they are all that a pocket can reach, and then
# these functions run without a branch.

from libc.stdint cimport int32_t, int64_t

from .lattice cimport GROUND, SKY, VOID, Lattice, Pocket, depth, gaps_meet, room, tops_around
from .world cimport Slopes


cdef inline bint can_pass(const Pocket* source, const Pocket* target) noexcept nogil:
    return (
        gaps_meet(source, target)
        and room(target) > 0
        and not (target.owner == VOID and source.owner == GROUND)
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


cdef inline Pocket* facing(const Pocket* pocket, Pocket* top) noexcept nogil:
    """The highest pocket of a neighbouring column that is under this one's ceiling."""
    while top.top >= pocket.ceiling and top.below != NULL:
        top = top.below
    return top


cdef inline void look_around(Lattice* lattice, const Pocket* pocket, Pocket** tops) noexcept nogil:
    cdef int direction
    tops_around(lattice, pocket.i, pocket.j, tops)
    if pocket.ceiling != SKY:
        for direction in range(8):
            tops[direction] = facing(pocket, tops[direction])


cdef inline bint reaches_under(const Pocket* pocket, Pocket** tops) noexcept nogil:
    cdef int32_t bottom = tops[0].bottom
    cdef int direction
    for direction in range(1, 8):
        bottom = max(bottom, tops[direction].bottom)
    return bottom > pocket.top


cdef inline bint has_too_low(const Slopes* slopes, int64_t surface, Pocket** tops) noexcept nogil:
    return surface > min(
        min(tops[0].surface, tops[2].surface, tops[4].surface, tops[6].surface) + slopes.steepest[0],
        min(tops[1].surface, tops[3].surface, tops[5].surface, tops[7].surface) + slopes.steepest[1],
    )


cdef inline bint has_too_high(const Slopes* slopes, int64_t surface, Pocket** tops) noexcept nogil:
    return surface < max(
        max(tops[0].surface, tops[2].surface, tops[4].surface, tops[6].surface) - slopes.steepest[0],
        max(tops[1].surface, tops[3].surface, tops[5].surface, tops[7].surface) - slopes.steepest[1],
    )


cdef inline int steepest_way(const Slopes* slopes, Pocket** tops, int sign, int salt) noexcept nogil:
    """The direction of the top that is furthest below (`sign` 1) or above (-1). `salt` settles ties."""
    cdef int64_t best = (sign * tops[0].surface + slopes.steepest[0]) * 8 + salt
    cdef int direction
    for direction in range(1, 8):
        best = min(
            best, (sign * tops[direction].surface + slopes.steepest[direction & 1]) * 8 + (direction ^ salt)
        )
    return (best & 7) ^ salt


cdef inline Pocket* way_down(
    const Slopes* slopes, const Pocket* source, Pocket** tops, int salt, int* direction
) noexcept nogil:
    """The pocket, at any depth, to which the source's soil would slide first, or NULL."""
    cdef Pocket* target
    cdef Pocket* lowest = NULL
    cdef int64_t level, lowest_level = source.surface
    cdef int turn
    for turn in range(8):
        target = tops[turn ^ salt]
        while target != NULL:
            level = target.surface + slopes.steepest[(turn ^ salt) & 1]
            if level < lowest_level and can_pass(source, target):
                lowest, lowest_level, direction[0] = target, level, turn ^ salt
            target = next_below(target, source)
    return lowest
