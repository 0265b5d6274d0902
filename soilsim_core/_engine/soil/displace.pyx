"""Move soil that is inside steel. The rules are in docs/reference/model.md.

Both passes work through `scratch.overfull`. Soil on bodies goes first, since it may overfill the ground.
"""

from libc.math cimport fabs
from libc.stdint cimport int64_t

from ..base.area cimport grown
from ..base.assertions cimport ensure
from ..base.constants cimport LEAST_ADVANCE, PRESSING_GAP, PRESSING_SLACK, SOLE
from ..base.geometry cimport (
    Frame, Vec, level_length, minus, motion_between, round_down, round_nearest, times, transform,
)
from ..base.relief cimport QUANTA, SKY
from ..data.body cimport Body
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport area_of
from ..data.patch cimport (
    GROUND, HOLE, ON_RIM, VOID, Patch, Pocket, beside_top, gaps_meet, ground_beside, ground_under, is_moving,
    is_overfull, point_over, room, top_beside, top_of, was_under_steel,
)
from ..data.patch_layout cimport cover, grow_around
from ..data.random cimport draw_fraction, shuffle
from ..data.world cimport give
from .bank cimport cut_down
from .compaction cimport press_down


cdef void displace_body_soil(World* world) noexcept nogil:
    cdef int[8] directions = [0, 1, 2, 3, 4, 5, 6, 7]
    cdef Pocket* source
    cdef int64_t excess
    cdef size_t index
    cdef int turn

    for index in range(world.scratch.overfull.size()):
        source = world.scratch.overfull[index]
        if source.owner == GROUND or not is_overfull(source):
            continue
        excess = cut_down(world, source, source.ceiling)
        shuffle(&world.random_state, &directions[0], 8)
        for turn in range(8):
            if excess:
                excess = walk_gaps(world, world.scratch.overfull[index], directions[turn], excess)
        if excess:
            give(world, top_of(&world.scratch.patch, world.scratch.overfull[index]), excess)


cdef void displace_terrain(World* world) noexcept nogil:
    cdef const Patch* patch = &world.scratch.patch
    cdef int directions[8]
    cdef Pocket* source
    cdef int64_t excess, pressed
    cdef size_t index
    cdef int ahead

    for index in range(world.scratch.overfull.size()):
        source = world.scratch.overfull[index]
        if not is_overfull(source):
            continue
        ensure(source.owner == GROUND)  # soil on bodies has gone first
        if not is_moving(steel_over(patch, source)):  # moving steel is all in the patch already
            cover(world, grown(area_of(&world.bodies[steel_over(patch, source).owner].footprint), 1))
            source = world.scratch.overfull[index]
        pressed = depth_pressed(world, source) if world.most_compaction else 0
        excess = press_down(world, source, pressed) if pressed else cut_down(world, source, source.ceiling)
        if not excess:
            continue
        ahead = order_directions(world, source, excess, directions)
        excess = spread_rays(world, source, directions, ahead, excess)
        if excess:
            shuffle(&world.random_state, directions + ahead, 8 - ahead)
            excess = spread_rays(world, source, directions + ahead, 8 - ahead, excess)
        if excess:
            give(world, top_of(patch, source), excess)
    world.scratch.overfull.clear()


cdef int64_t depth_pressed(World* world, Pocket* source) noexcept nogil:
    """The most that the steel over it can have pressed it down: 0 if that cuts, or slides level."""
    cdef const Patch* patch = &world.scratch.patch
    cdef const Pocket* steel = steel_over(patch, source)
    if not (was_under_steel(source) and is_moving(steel)):
        return 0
    cdef Body* body = &world.bodies[steel.owner]
    cdef Frame back = motion_between(&body.footprint.frame, &body.move.before.frame)
    cdef Vec point = point_over(patch, steel, steel.bottom), motion = push_on(world, source)
    cdef double descent = (transform(&back, point).z - point.z) * QUANTA - body.move.rise
    if descent < 0.5 or (level_length(motion) and not is_under_sole(patch, source, motion)):
        return 0
    return <int64_t>(2 * descent) + PRESSING_SLACK


cdef bint is_under_sole(const Patch* patch, Pocket* source, Vec motion) noexcept nogil:
    """An edge has no steel close over the soil ahead of it, and the steel behind it is clear of the soil."""
    cdef int di = round_nearest(motion.x), dj = round_nearest(motion.y), ahead = 0
    while STEP_I[ahead] != di or STEP_J[ahead] != dj:
        ahead += 1
    cdef int count = count_covered(patch, source, ahead, PRESSING_GAP)
    return count + count_covered(patch, source, ahead ^ 4, 0) >= SOLE


cdef inline int count_covered(const Patch* patch, Pocket* ground, int direction, int64_t gap) noexcept nogil:
    """The columns in a row, up to SOLE, in which steel is no more than `gap` over the ground."""
    cdef int count
    for count in range(SOLE):
        ground = ground_beside(patch, ground, direction)
        if room(ground) > gap or ground.flags & ON_RIM:
            return count
    return SOLE


cdef inline int64_t fill(World* world, Pocket* pocket, int64_t amount) noexcept nogil:
    """Put in what fits, and return the rest."""
    cdef int64_t part = min(amount, room(pocket))
    if part <= 0:
        return amount
    give(world, pocket, part)
    return amount - part


cdef int64_t walk_gaps(
    World* world, Pocket* source, int direction, int64_t excess
) noexcept nogil:
    """Follow one ray from gap to gap, and return the soil that found no place."""
    cdef const Patch* patch = &world.scratch.patch
    cdef bint over_ground = ground_under(source).owner == GROUND
    cdef Pocket* current = source
    cdef Pocket* top
    cdef Pocket* gap
    cdef Pocket* ground

    while excess:
        if current.flags & ON_RIM:
            current = grow_around(world, current)
        top = top_beside(patch, current, direction)
        ground = ground_under(top)
        if ground.owner == HOLE or (ground.owner == VOID and over_ground):
            break
        gap = lowest_gap(top, current)
        if gap != NULL:
            excess, current = fill(world, gap, excess), gap
        elif ground.ceiling > current.top:
            give(world, ground, excess)
            return 0
        elif top.top < current.ceiling:
            give(world, top, excess)
            return 0
        else:
            break
    return excess


cdef inline Pocket* lowest_gap(Pocket* above, const Pocket* neighbour) noexcept nogil:
    """Between two layers of a column, and open to the neighbour. Overlapping layers have none."""
    cdef Pocket* gap = NULL
    while above.below != NULL and above.below.below != NULL:
        if above.bottom >= above.below.top and gaps_meet(neighbour, above.below):
            gap = above.below
        above = above.below
    return gap


cdef int64_t spread_rays(
    World* world, Pocket* source, const int* directions, int count, int64_t excess
) noexcept nogil:
    """Try the directions at distance 1, then 2, and so on, and return the soil that found no place."""
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* ends[8]
    cdef const Pocket* steel = steel_over(patch, source)
    cdef int turn, running = count
    for turn in range(count):
        ends[turn] = source
    while running:
        for turn in range(count):
            if ends[turn] == NULL:
                continue
            ends[turn] = ground_beside(patch, ends[turn], directions[turn])
            if ends[turn].owner != GROUND:
                ends[turn] = NULL
                running -= 1
            elif ends[turn].ceiling == SKY:
                give(world, ends[turn], excess)
                return 0
            else:
                excess = fill(world, ends[turn], excess)
                if not excess:
                    return 0
                if not move_as_one(steel, steel_over(patch, ends[turn])):  # another body is a wall
                    ends[turn] = NULL
                    running -= 1
    return excess


cdef inline bint move_as_one(const Pocket* a, const Pocket* b) noexcept nogil:
    return a.owner == b.owner or (is_moving(a) and is_moving(b))


cdef int order_directions(
    World* world, const Pocket* source, int64_t excess, int* directions
) noexcept nogil:
    """Put first, shuffled, the directions that the steel pushes towards, and return how many they are."""
    cdef Vec motion = push_on(world, source)
    cdef double along
    cdef bint is_shaving
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* top = top_of(patch, source)
    cdef int forwards = 0, clear = 0, chosen, ahead = 0, behind = 8, direction, is_chosen

    for direction in range(4):
        along = motion.x * STEP_I[direction] + motion.y * STEP_J[direction]
        forwards |= ((along > 1e-6) | (along < -1e-6) << 4) << direction
    for direction in range(8):
        # Where the steel stood a sub-step ago is the far side of it, whichever way it seems to move.
        clear |= (not was_under_steel(ground_under(beside_top(patch, top, direction)))) << direction
    is_shaving = was_under_steel(source) and excess <= QUANTA
    chosen = (forwards & clear) or (forwards if is_shaving else 0) or clear or forwards
    for direction in range(8):
        is_chosen = chosen >> direction & 1
        directions[ahead] = directions[behind - 1] = direction  # the wrong one is written over later
        ahead, behind = ahead + is_chosen, behind + is_chosen - 1
    shuffle(&world.random_state, directions, ahead)
    if forwards:
        lead_with_heading(world, motion, directions, ahead)
    return ahead


cdef inline const Pocket* steel_over(const Patch* patch, const Pocket* ground) noexcept nogil:
    """The layer that makes the ground's ceiling."""
    cdef const Pocket* steel = top_of(patch, ground)
    while steel.bottom != ground.ceiling:
        ensure(steel.below != NULL)
        steel = steel.below
    return steel


cdef Vec push_on(World* world, const Pocket* source) noexcept nogil:
    """The horizontal motion of the steel over `source`, a cell long, or none."""
    cdef const Patch* patch = &world.scratch.patch
    cdef const Pocket* steel = steel_over(patch, source)
    cdef Vec point = point_over(patch, steel, steel.bottom), moved
    if not is_moving(steel):
        return Vec(0, 0, 0)
    moved = minus(point, transform(&world.bodies[steel.owner].move.undo, point))
    if level_length(moved) <= max(LEAST_ADVANCE * fabs(moved.z), 1e-6):
        return Vec(0, 0, 0)
    return times(moved, 1 / level_length(moved))


cdef void lead_with_heading(World* world, Vec motion, int* directions, int count) noexcept nogil:
    """Start with a direction that is the motion's own on average, or soil would drift to one side."""
    cdef double dither = draw_fraction(&world.random_state)
    cdef int di = round_down(motion.x + dither), dj = round_down(motion.y + dither), turn
    for turn in range(count):
        if STEP_I[directions[turn]] == di and STEP_J[directions[turn]] == dj:
            directions[0], directions[turn] = directions[turn], directions[0]
