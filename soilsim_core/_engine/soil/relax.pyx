"""Let soil slide until nothing is steeper than its angle of repose.

Two work lists hold the pockets that have changed: soil may slide out of one that has been raised, and into
one that has been lowered. Most are at rest, which a test without branches shows quickly.
"""

from libc.math cimport sqrt, tan
from libc.stdint cimport SIZE_MAX, int32_t, int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport DIAGONAL_STEP, GENTLE_SLOPE, LONE_TOWER, SETTLED_SLOPE, STEEPEST_SLOPE, TOWER
from ..base.relief cimport ABYSS, HIGHEST_GROUND, HIGHEST_LOAD, QUANTA, SKY
from ..data.ground cimport mark_changed
from ..data.lattice cimport GROUND, LOWERED, RAISED, Pocket, depth, room, tile_of, top_beside
from ..data.random cimport draw, shuffle
from ..data.world cimport Scratch, wake, wake_raised
from .avalanche cimport avalanche
from .bank cimport note_lowered, undermine
from .flow cimport DOWN, can_pass, facing, is_roofed, next_below, steepest_way, would_slide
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


cdef void relax(World* world, Lattice* lattice) noexcept nogil:
    cdef Scratch* scratch = &world.scratch
    cdef Pocket** batch
    cdef size_t index, salt

    ensure(scratch.pressed.empty())  # sliding soil is never pressed
    ensure(scratch.overfull.empty())  # displacing comes first
    lattice.revision += 1
    # In any regular order, a heap leans towards the pockets that come last.
    shuffle(&world.random_state, scratch.raised.data(), scratch.raised.size())
    while not (scratch.lowered.empty() and scratch.raised.empty()):
        for index in range(scratch.lowered.size()):
            look_uphill(world, lattice, scratch.lowered[index])
        scratch.lowered.clear()

        scratch.batch.swap(scratch.raised)
        batch, salt = scratch.batch.data(), draw(&world.random_state)
        for index in range(scratch.batch.size()):
            look_downhill(world, lattice, batch[index], (salt + index) & 7)
        scratch.batch.clear()
        if not scratch.towers.empty() and scratch.lowered.empty() and scratch.raised.empty():
            trim_towers(world)


cdef void trim_towers(World* world) noexcept nogil:
    """Soil that has nowhere to slide, as on an island in a hole, must still fit the engine's integers."""
    cdef Pocket* tower
    cdef int64_t most
    for tower in world.scratch.towers.data()[:world.scratch.towers.size()]:
        most = HIGHEST_GROUND if tower.owner == GROUND else HIGHEST_LOAD
        if tower.surface > most:
            world.left += tower.surface - most
            tower.surface = most
            wake(world, tower)
        if tower.owner == GROUND:
            world.summit = max(world.summit, tower.surface)
    world.scratch.towers.clear()


cdef inline void look_uphill(World* world, Lattice* lattice, Pocket* target) noexcept nogil:
    """Wake the neighbours whose soil would slide into a pocket."""
    cdef const Slopes* slopes = &world.slopes
    cdef Pocket* source
    cdef int direction
    ensure(target.flags & LOWERED)
    target.flags &= ~LOWERED
    note_change(world, target)
    note_lowered(target)
    if room(target) <= 0:
        return
    if lattice.has_bank:
        undermine(world, target)
    if not (may_receive(slopes, target, True) if is_roofed(target) else may_receive(slopes, target, False)):
        return
    for direction in range(8):
        source = top_beside(lattice, target, direction)
        while source != NULL:
            if would_slide(slopes, source, target, direction):
                wake_raised(world, source)
            source = next_below(source, target)


cdef inline void look_downhill(World* world, Lattice* lattice, Pocket* source, int salt) noexcept nogil:
    """Start a pocket's soil sliding, if it has a way down. That wakes it again."""
    cdef const Slopes* slopes = &world.slopes
    cdef Pocket* target
    cdef int direction
    ensure(source.flags & RAISED)
    source.flags &= ~RAISED
    note_change(world, source)
    note_raised(world, source)
    if depth(source) <= 0:
        return
    if not (may_shed(slopes, source, True) if is_roofed(source) else may_shed(slopes, source, False)):
        return
    direction = steepest_way(slopes, source, DOWN, salt)
    target = facing(source, direction, is_roofed(source))
    if target.marked or not would_slide(slopes, source, target, direction):
        target = search_way_down(world, lattice, source, salt, &direction)
        if target == NULL:
            return
    if not topple(world, lattice, source, target, direction):
        avalanche(world, source, target, direction, salt)


cdef inline bint topple(
    World* world, Lattice* lattice, Pocket* source, Pocket* target, int direction
) noexcept nogil:
    """Let a tower fall on all sides at once, where that is quicker or rounder than avalanches."""
    cdef int64_t height = source.surface - max(source.floor, target.surface), drop = world.slopes.steepest[0]
    if height > TOWER * drop or source.surface > SKY:
        return pile_up(world, lattice, source, target, direction, SIZE_MAX)
    # A thin coat on a wide pile is left to avalanches, which need not visit all of it.
    if height > LONE_TOWER * drop and world.scratch.batch.size() == 1:
        return pile_up(world, lattice, source, target, direction, 4 * height // drop)
    return False


cdef inline bint may_shed(const Slopes* slopes, const Pocket* source, bint roofed) noexcept nogil:
    cdef Pocket* beside
    cdef int64_t signs = 0
    cdef int32_t bottom = ABYSS
    cdef int direction
    for direction in range(8):
        beside = facing(source, direction, roofed)
        signs |= beside.surface - (source.surface - slopes.steepest[direction & 1])
        bottom = max(bottom, beside.bottom)
    return (signs < 0) | (bottom > source.top)


cdef inline bint may_receive(const Slopes* slopes, const Pocket* target, bint roofed) noexcept nogil:
    cdef Pocket* beside
    cdef int64_t signs = 0
    cdef int32_t bottom = ABYSS
    cdef int direction
    for direction in range(8):
        beside = facing(target, direction, roofed)
        signs |= (target.surface + slopes.steepest[direction & 1] - beside.surface) & -depth(beside)
        bottom = max(bottom, beside.bottom)
    return (signs < 0) | (bottom > target.top)


cdef Pocket* search_way_down(
    World* world, Lattice* lattice, const Pocket* source, int salt, int* way
) noexcept nogil:
    """Among all the pockets in reach, the lowest to which the source's soil would slide, or NULL."""
    cdef Pocket* target
    cdef Pocket* lowest = NULL
    cdef int64_t level, best = source.surface * 8
    cdef int direction
    for direction in range(8):
        target = top_beside(lattice, source, direction)
        while target != NULL:
            level = (target.surface + world.slopes.steepest[direction & 1]) * 8 + (direction ^ salt)
            if level < best and can_pass(source, target):
                lowest, best, way[0] = target, level, direction
            target = next_below(target, source)
    return lowest


cdef inline void note_raised(World* world, Pocket* pocket) noexcept nogil:
    if pocket.surface > world.summit:
        if pocket.surface > HIGHEST_GROUND:
            world.scratch.towers.push_back(pocket)
        elif pocket.owner == GROUND:
            world.summit = pocket.surface


cdef inline void note_change(World* world, Pocket* pocket) noexcept nogil:
    if pocket.owner == GROUND and tile_of(pocket).revision != world.site.revision:
        mark_changed(&world.site, tile_of(pocket))
