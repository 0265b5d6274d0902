"""Let soil slide until nothing is steeper than its angle of repose.

Two work lists hold the pockets that have changed: soil may slide out of one that has been raised, and into
one that has been lowered. Most are at rest, which a test without branches shows quickly.
"""

from libc.math cimport sqrt, tan
from libc.stdint cimport SIZE_MAX, int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport DIAGONAL_STEP, GENTLE_SLOPE, LONE_TOWER, SETTLED_SLOPE, STEEPEST_SLOPE, TOWER
from ..base.containers cimport swap
from ..base.relief cimport HIGHEST_GROUND, HIGHEST_LOAD, QUANTA, SKY
from ..data.patch cimport (
    GROUND, LOWERED, ON_RIM, OVERHUNG, RAISED, Patch, Pocket, depth, is_roofed, room, top_beside,
)
from ..data.patch_layout cimport grow_around
from ..data.random cimport draw, shuffle
from ..data.scratch cimport Scratch, Slide
from ..data.world cimport wake, wake_raised
from .avalanche cimport avalanche
from .bank cimport note_lowered, undermine
from .flow cimport DOWN, UP, can_pass, facing, next_below, steepest_way, would_slide
from .pile cimport pile_up


cdef Slopes slopes_at(double repose_angle) noexcept nogil:
    cdef Slopes slopes
    cdef int diagonal
    slopes.repose = tan(repose_angle) * QUANTA
    for diagonal in range(2):
        slopes.steepest[diagonal] = <int>(slopes.repose * STEEPEST_SLOPE * (DIAGONAL_STEP if diagonal else 1))
        slopes.settled[diagonal] = <int>(slopes.repose * SETTLED_SLOPE * (DIAGONAL_STEP if diagonal else 1))
        slopes.gentle[diagonal] = <int>(slopes.repose * GENTLE_SLOPE * (DIAGONAL_STEP if diagonal else 1))
    slopes.shortcut = <int>(slopes.settled[0] * (1 + DIAGONAL_STEP - sqrt(5)))
    return slopes


cdef void relax(World* world) noexcept nogil:
    cdef Scratch* scratch = world.scratch
    cdef size_t index, salt

    ensure(scratch.overfull.empty())  # displacing comes first
    # In any regular order, a heap leans towards the pockets that come last.
    shuffle(&world.random_state, scratch.raised.items.data(), scratch.raised.count)
    while scratch.lowered.count or scratch.raised.count:
        for index in range(scratch.lowered.count):
            look_uphill(world, scratch.lowered.items[index])
            if scratch.patch.has_bank and room(scratch.lowered.items[index]) > 0:
                undermine(world, scratch.lowered.items[index])
        scratch.lowered.count = 0

        swap(scratch.batch, scratch.raised)
        salt = draw(&world.random_state)
        for index in range(scratch.batch.count):
            look_downhill(world, scratch.batch.items[index], (salt + index) & 7)
        scratch.batch.count = 0
        if not (scratch.towers.empty() or scratch.lowered.count or scratch.raised.count):
            trim_towers(world)


cdef void trim_towers(World* world) noexcept nogil:
    """Soil that has nowhere to slide, as on an island in a hole, must still fit the engine's integers."""
    cdef Pocket* tower
    cdef int64_t most
    for tower in world.scratch.towers.data()[:world.scratch.towers.size()]:
        most = HIGHEST_GROUND if tower.owner == GROUND else HIGHEST_LOAD
        if tower.surface > most:
            world.books.left += tower.surface - most
            tower.surface = most
            wake(world, tower)
    world.scratch.towers.clear()


cdef inline void look_uphill(World* world, Pocket* target) noexcept nogil:
    """Wake the neighbours whose soil would slide into a pocket."""
    cdef const Slopes* slopes = &world.slopes
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* source
    cdef int direction
    ensure(target.flags & LOWERED)
    if target.flags & ON_RIM:
        target = grow_around(world, target)
    target.flags &= ~LOWERED
    note_lowered(world, target)
    if not (room(target) > 0 if target.flags & OVERHUNG else is_too_steep(patch, slopes, target, UP)):
        return
    for direction in range(8):
        source = top_beside(patch, target, direction)
        while source != NULL:
            if would_slide(slopes, source, target, direction):
                wake_raised(world, source)
            source = next_below(source, target)


cdef inline void look_downhill(World* world, Pocket* source, int salt) noexcept nogil:
    """Start a pocket's soil sliding, if it has a way down. That wakes it again."""
    cdef const Slopes* slopes = &world.slopes
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* target
    cdef int direction
    ensure(source.flags & RAISED)
    if source.flags & ON_RIM:
        source = grow_around(world, source)
    source.flags &= ~RAISED
    if source.surface > HIGHEST_GROUND:
        world.scratch.towers.push_back(source)
    if depth(source) <= 0 or not (source.flags & OVERHUNG or is_too_steep(patch, slopes, source, DOWN)):
        return
    direction = steepest_way(patch, slopes, source, DOWN, salt)
    target = facing(patch, source, direction, is_roofed(source))
    if not would_slide(slopes, source, target, direction):
        target = search_way_down(world, source, salt, &direction)
        if target == NULL:
            return
    slide(world, source, target, direction, salt)


cdef inline void slide(World* world, Pocket* source, Pocket* target, int direction, int salt) noexcept nogil:
    """A tower falls on all sides at once, where that is quicker or rounder than avalanches."""
    cdef int64_t height = source.surface - max(source.floor, target.surface), drop = world.slopes.steepest[0]
    world.scratch.slide = Slide(source, target, direction)
    if height > TOWER * drop or source.surface > SKY:
        pile_up(world, SIZE_MAX)
    # A thin coat on a wide pile is left to avalanches, which need not visit all of it.
    elif height <= LONE_TOWER * drop or world.scratch.batch.count > 1:
        avalanche(world, salt)
    elif not pile_up(world, 4 * height // drop):
        avalanche(world, salt)
    world.scratch.slide.source = NULL


cdef inline bint is_too_steep(const Patch* patch, const Slopes* slopes, Pocket* pocket, int way) noexcept nogil:
    """Towards the highest pocket of any neighbouring column."""
    cdef int64_t lowest[2]
    cdef int direction
    lowest[0] = lowest[1] = 0x3FFFFFFFFFFFFFFF
    for direction in range(8):
        lowest[direction & 1] = min(lowest[direction & 1], way * facing(patch, pocket, direction, False).surface)
    return way * pocket.surface > min(lowest[0] + slopes.steepest[0], lowest[1] + slopes.steepest[1])


cdef Pocket* search_way_down(World* world, const Pocket* source, int salt, int* way) noexcept nogil:
    """Among all the pockets in reach, the lowest to which the source's soil would slide, or NULL."""
    cdef Pocket* target
    cdef Pocket* lowest = NULL
    cdef int64_t level, best = source.surface * 8
    cdef int direction
    for direction in range(8):
        target = top_beside(&world.scratch.patch, source, direction)
        while target != NULL:
            level = (target.surface + world.slopes.steepest[direction & 1]) * 8 + (direction ^ salt)
            if level < best and can_pass(source, target):
                lowest, best, way[0] = target, level, direction
            target = next_below(target, source)
    return lowest
