"""When a grounded body's load may stay off the site's lattice.

A load is resampled whenever its body turns on a lattice, and each time a little runs over the rim. So
while nothing else touches it, the load is stowed: it stays in the footprint where it came to rest, and
an empty footprint meets the ground and the other bodies in its stead.
"""

from .body cimport has_tilted, point_in, soil_in
from .contact cimport gap_to_others
from .geometry cimport Frame, Vec, motion_between, round_down, transform
from .lattice cimport Pocket, depth, gaps_meet, top_at, top_beside
from .relief cimport QUANTA


cdef bint can_stow(World* world, Body* body) noexcept nogil:
    """Is there a load, and one that leans on nothing but its own body?"""
    cdef Pocket* pocket
    cdef size_t index
    cdef int direction
    if body.is_stowed or not soil_in(&body.footprint):
        return False
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        if depth(pocket) > 0:
            for direction in range(8):
                if leans_on(world, pocket, top_beside(&world.site, pocket, direction)):
                    return False
    return True


cdef inline bint leans_on(World* world, const Pocket* pocket, const Pocket* beside) noexcept nogil:
    while beside != NULL:
        if beside.owner != pocket.owner and beside.bottom < pocket.surface:
            if beside.top > pocket.floor:
                return True
            if gaps_meet(pocket, beside) and beside.surface + world.slopes.steepest[1] > pocket.floor:
                return True
        beside = beside.below
    return False


cdef bint must_unstow(World* world, Body* body) noexcept nogil:
    if not body.is_stowed:
        return False
    if has_tilted(body) or soil_in(&body.footprint):
        return True
    return gap_to_others(world, body) < 1 and is_cut_into(world, body)


cdef bint is_cut_into(World* world, Body* body) noexcept nogil:
    """Is another body's steel in the stowed load?"""
    cdef Frame to_site = motion_between(&body.stowed.frame, &body.frame)
    cdef Pocket* pocket
    cdef Pocket* other
    cdef Vec point
    cdef size_t index
    for index in range(body.stowed.pockets.size()):
        pocket = &body.stowed.pockets[index]
        point = transform(&to_site, point_in(pocket, pocket.surface))
        other = top_at(&world.site, round_down(point.x), round_down(point.y))
        while other.below != NULL and depth(pocket) > 0:
            if other.owner != body.index and other.bottom < point.z * QUANTA < other.top + depth(pocket):
                return True
            other = other.below
    return False
