"""Decide when a grounded body's load may be cached off the site's lattice, and when it must go back.

A load is resampled whenever its body turns on a lattice, and each time a little runs over the rim. So
while nothing else touches it, the load is cached: it stays in the footprint where it came to rest, and
an empty footprint meets the ground and the other bodies in its stead. A group whose loads lean on each
other, such as a bed and its tailgate, shares an id, and keeps them cached until one moves against the others.
All of its bodies then have a cached footprint, loaded or not, and all of those are on one lattice.
"""

from libc.stdint cimport uint64_t

from ..base.constants cimport MOST_PLAY
from ..base.geometry cimport Frame, Vec, corner, length, minus, motion_between, round_down, transform
from ..base.relief cimport ABYSS, QUANTA
from ..data.body cimport NONE, TURNED
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, point_in, soil_in, soil_on
from ..data.ground cimport ground_level
from ..data.random cimport draw
from ..data.steel cimport ceiling_over, stack_on_site
from ..data.world cimport active_bodies
from .clearance cimport gap_to_others

cdef enum:
    ON_GROUP = 1
    ON_OTHERS = 2


cdef bint plan_caching(World* world, Group group) noexcept nogil:
    """Decide which bodies of the group cache their loads as they turn.

    Return whether they could share one, if those that they have cached apart were restored.
    """
    cdef Body* body
    cdef int supports = 0, own
    cdef uint64_t sharing_id
    cdef bint is_any_cached = False
    for body in group.bodies[:group.count]:
        own = supports_of(world, body) if body.move.change == TURNED else 0
        body.move.caches_load = body.move.change == TURNED and not own and has_load_to_cache(body)
        supports |= own
        is_any_cached |= body.is_load_cached
    if supports != ON_GROUP:
        return False
    if is_any_cached:
        return True
    sharing_id = draw(&world.random_state)
    sharing_id = sharing_id << 32 | draw(&world.random_state) | 1
    for body in group.bodies[:group.count]:
        body.sharing_id, body.sharing_frame, body.move.caches_load = sharing_id, body.frame, True
    return False


cdef void find_sharers(World* world, Body* body, vector[Body*]* sharers) noexcept nogil:
    """The body and those that share its cached load, with the one that holds most of it first."""
    cdef Group near = active_bodies(world)
    cdef Body* other
    sharers.clear()
    for other in near.bodies[:near.count]:
        if other.is_load_cached and not is_outsider(body, other):
            sharers.push_back(other)
            if other.weighed > sharers[0][0].weighed:
                sharers[0][sharers.size() - 1], sharers[0][0] = sharers[0][0], other


cdef inline bint has_load_to_cache(Body* body) noexcept nogil:
    return not body.is_load_cached and soil_in(&body.footprint)


cdef int supports_of(World* world, Body* body) noexcept nogil:
    """What its load leans on, besides itself."""
    cdef bint is_alone = active_bodies(world).count == 1
    cdef Layer* layer
    cdef size_t index
    cdef int direction, supports = 0
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        if soil_on(layer) > 0 and (layer.is_at_edge or layer.is_overhung or not is_alone):
            for direction in range(8):
                supports |= supports_towards(world, body, layer, direction)
            if supports & ON_OTHERS:
                break
    return supports


cdef inline int supports_towards(
    World* world, const Body* body, const Layer* load, int direction
) noexcept nogil:
    cdef int i = load.i + STEP_I[direction], j = load.j + STEP_J[direction]
    cdef Group near = active_bodies(world)
    cdef Layer ground
    cdef Body* other
    cdef Stack stack
    ground.i, ground.j, ground.bottom, ground.top = i, j, ABYSS, ABYSS
    ground.surface = ground_level(&world.ground, i, j)
    cdef int supports = ON_OTHERS if leans_on(world, load, &ground) else 0
    for other in near.bodies[:near.count]:
        stack = stack_on_site(other, i, j)
        while other != body and stack.first != stack.end:
            if leans_on(world, load, stack.first):
                supports |= ON_OTHERS if other.move.change == NONE else ON_GROUP
            stack.first += 1
    return supports


cdef inline bint leans_on(World* world, const Layer* load, const Layer* beside) noexcept nogil:
    return beside.bottom < load.surface and (
        beside.top > load.floor
        or beside.surface + world.slopes.steepest[1] > load.floor
        and ceiling_over(active_bodies(world), beside.i, beside.j, beside.top) > load.top
    )


cdef bint must_restore_load(World* world, Body* body) noexcept nogil:
    if not body.is_load_cached:
        return False
    if soil_in(&body.footprint) or (body.sharing_id and has_sharing_ended(world, body)):
        return True
    return gap_to_others(world, body) < 1 and is_cut_into(world, body)


cdef bint has_sharing_ended(World* world, Body* body) noexcept nogil:
    cdef Frame motion = motion_between(&body.sharing_frame, &body.frame)
    cdef Body* other
    cdef Vec point, kept
    cdef Group near = active_bodies(world)
    cdef int number
    for other in near.bodies[:near.count]:
        if other.sharing_id == body.sharing_id and not other.is_load_cached:  # as an older save may have it
            return True
        for number in range(8 if other.sharing_id == body.sharing_id else 0):
            point = corner(&other.shape.box, number)
            kept = transform(&motion, transform(&other.sharing_frame, point))
            if length(minus(transform(&other.frame, point), kept)) > MOST_PLAY:
                return True
    return False


cdef bint is_cut_into(World* world, Body* body) noexcept nogil:
    """Is another body's steel in the cached load?"""
    cdef Frame to_site = motion_between(&body.cached_load.frame, &body.frame)
    cdef Group near = active_bodies(world)
    cdef Layer* load
    cdef Body* other
    cdef Stack steel
    cdef Vec point
    cdef size_t index
    for other in near.bodies[:near.count]:
        for index in range(body.cached_load.layers.size() if is_outsider(body, other) else 0):
            load = &body.cached_load.layers[index]
            point = transform(&to_site, point_in(load, load.surface))
            steel = stack_on_site(other, round_down(point.x), round_down(point.y))
            while steel.first != steel.end and soil_on(load) > 0:
                if steel.first.bottom < point.z * QUANTA < steel.first.top + soil_on(load):
                    return True
                steel.first += 1
    return False


cdef inline bint is_outsider(const Body* body, const Body* other) noexcept nogil:
    return other != body and not (body.sharing_id and other.sharing_id == body.sharing_id)
