"""Decide when a grounded body's load may be cached off the site's lattice, and when it must go back.

A load is resampled whenever its body turns on a lattice, and each time a little runs over the rim. So
while nothing else touches it, the load is cached: it stays in the footprint where it came to rest, and
an empty footprint meets the ground and the other bodies in its stead. A group whose loads lean on each
other, such as a bed and its tailgate, shares an id, and keeps them cached until one moves against the others.
"""

from libc.stdint cimport uint64_t

from ..base.constants cimport MOST_PLAY
from ..base.geometry cimport Frame, Vec, corner, length, minus, motion_between, round_down, transform
from ..base.relief cimport QUANTA
from ..data.body cimport TURNED, has_tilted, point_in, soil_in
from ..data.lattice cimport Pocket, depth, gaps_meet, top_at, top_beside
from ..data.random cimport draw
from ..data.world cimport is_moving
from .clearance cimport gap_to_others

cdef enum:
    ON_GROUP = 1
    ON_OTHERS = 2


cdef void plan_caching(World* world, Group group) noexcept nogil:
    """Decide which bodies of the group cache their loads as they turn."""
    cdef Body* body
    cdef int supports = 0, own
    cdef uint64_t sharing_id
    cdef bint is_free = True
    for body in group.bodies[:group.count]:
        own = supports_of(world, body) if body.move.change == TURNED else 0
        body.move.caches_load = body.move.change == TURNED and not own and has_load_to_cache(body)
        supports |= own
        is_free = is_free and not body.sharing_id
    if supports == ON_GROUP and is_free:
        sharing_id = draw(&world.random_state) | 1
        for body in group.bodies[:group.count]:
            body.sharing_id, body.sharing_frame = sharing_id, body.frame
            body.move.caches_load = has_load_to_cache(body)


cdef inline bint has_load_to_cache(Body* body) noexcept nogil:
    return not body.is_load_cached and soil_in(&body.footprint)


cdef int supports_of(World* world, Body* body) noexcept nogil:
    """What its load leans on, besides itself."""
    cdef Pocket* pocket
    cdef size_t index
    cdef int direction, supports = 0
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        if depth(pocket) > 0:
            for direction in range(8):
                supports |= supports_in(world, pocket, top_beside(&world.site, pocket, direction))
            if supports & ON_OTHERS:
                break
    return supports


cdef inline int supports_in(World* world, const Pocket* pocket, const Pocket* beside) noexcept nogil:
    cdef int supports = 0
    while beside != NULL:
        if beside.owner != pocket.owner and beside.bottom < pocket.surface and (
            beside.top > pocket.floor
            or (gaps_meet(pocket, beside) and beside.surface + world.slopes.steepest[1] > pocket.floor)
        ):
            supports |= ON_GROUP if is_moving(world, beside) else ON_OTHERS
        beside = beside.below
    return supports


cdef bint must_restore_load(World* world, Body* body) noexcept nogil:
    if not body.is_load_cached:
        return False
    if has_tilted(body) or soil_in(&body.footprint) or (body.sharing_id and has_sharing_ended(world, body)):
        return True
    return gap_to_others(world, body) < 1 and is_cut_into(world, body)


cdef bint has_sharing_ended(World* world, Body* body) noexcept nogil:
    cdef Frame motion = motion_between(&body.sharing_frame, &body.frame)
    cdef Body* other
    cdef Vec point, kept
    cdef size_t index
    cdef int number
    for index in range(world.bodies.size()):
        other = &world.bodies[index]
        for number in range(8 if other.sharing_id == body.sharing_id else 0):
            point = corner(&other.box, number)
            kept = transform(&motion, transform(&other.sharing_frame, point))
            if length(minus(transform(&other.frame, point), kept)) > MOST_PLAY:
                return True
    return False


cdef bint is_cut_into(World* world, Body* body) noexcept nogil:
    """Is another body's steel in the cached load?"""
    cdef Frame to_site = motion_between(&body.cached_load.frame, &body.frame)
    cdef Pocket* pocket
    cdef Pocket* other
    cdef Vec point
    cdef size_t index
    for index in range(body.cached_load.pockets.size()):
        pocket = &body.cached_load.pockets[index]
        point = transform(&to_site, point_in(pocket, pocket.surface))
        other = top_at(&world.site, round_down(point.x), round_down(point.y))
        while other.below != NULL and depth(pocket) > 0:
            if other.bottom < point.z * QUANTA < other.top + depth(pocket) and is_outsider(
                body, &world.bodies[other.owner]
            ):
                return True
            other = other.below
    return False


cdef inline bint is_outsider(const Body* body, const Body* other) noexcept nogil:
    return other != body and not (body.sharing_id and other.sharing_id == body.sharing_id)
