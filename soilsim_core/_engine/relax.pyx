"""Let soil slide until nothing is steeper than its angle of repose.

The work list holds the pockets that have changed. Each is compared with its neighbours, uphill and down.
"""

from libc.math cimport sqrt, tan

from .avalanche cimport avalanche
from .chance cimport draw, shuffle
from .flow cimport (
    can_pass, has_too_high, has_too_low, look_around, next_below, reaches_under, steepest_way, way_down,
    would_slide,
)
from .lattice cimport GROUND, QUANTA, Pocket, depth, room, tile_at
from .pile cimport pile_up
from .world cimport wake

# The slope that an avalanche leaves, as a share of the steepest. Eight directions build eight-sided
# piles, which hold what a cone does at 0.95, in the middle of this band.
cdef double SETTLED_SHARE = 0.9

cdef enum:
    TOWER = 64  # soil that stands this many drops high falls on all sides at once


cdef Slopes slopes_at(double repose_angle) noexcept nogil:
    cdef Slopes slopes
    cdef int diagonal
    cdef double drop
    for diagonal in range(2):
        drop = tan(repose_angle) * QUANTA * sqrt(1 + diagonal)
        slopes.steepest[diagonal] = <int>drop
        slopes.settled[diagonal] = <int>(drop * SETTLED_SHARE)
    return slopes


cdef void relax(World* world, Lattice* lattice) noexcept nogil:
    cdef Pocket* tops[8]
    cdef Pocket* pocket
    cdef size_t index
    cdef bint is_layered

    # In any regular order, a heap leans towards the pockets that come last.
    shuffle(&world.chance, world.scratch.waking.data(), world.scratch.waking.size())
    while not world.scratch.waking.empty():
        world.scratch.awake.swap(world.scratch.waking)
        for index in range(world.scratch.awake.size()):
            pocket = world.scratch.awake[index]
            pocket.awake = False
            look_around(lattice, pocket, tops)
            is_layered = reaches_under(pocket, tops)
            if (is_layered or has_too_low(&world.slopes, pocket.surface, tops)) and depth(pocket) > 0:
                if shed(world, lattice, pocket, tops, is_layered):
                    continue
            if (is_layered or has_too_high(&world.slopes, pocket.surface, tops)) and room(pocket) > 0:
                wake_uphill(world, pocket, tops)
            if pocket.owner == GROUND:
                note_change(world, lattice, pocket)
        world.scratch.awake.clear()


cdef inline bint shed(
    World* world, Lattice* lattice, Pocket* source, Pocket** tops, bint is_layered
) noexcept nogil:
    """Start the source's soil sliding, if it has a way down. That wakes it again."""
    cdef int salt = draw(&world.chance) & 7, direction = steepest_way(&world.slopes, tops, 1, salt)
    cdef Pocket* target = tops[direction]
    if is_layered or not can_pass(source, target):
        target = way_down(&world.slopes, source, tops, salt, &direction)
    if target == NULL:
        return False
    if source.surface - max(source.floor, target.surface) > TOWER * world.slopes.steepest[0]:
        pile_up(world, lattice, source, target, direction)
    else:
        avalanche(world, lattice, source, target, direction, salt)
    return True


cdef inline void wake_uphill(World* world, const Pocket* target, Pocket** tops) noexcept nogil:
    cdef Pocket* source
    cdef int direction
    for direction in range(8):
        source = tops[direction]
        while source != NULL:
            if would_slide(&world.slopes, source, target, direction):
                wake(world, source)
            source = next_below(source, target)


cdef inline void note_change(World* world, Lattice* lattice, const Pocket* ground) noexcept nogil:
    tile_at(lattice, ground.i, ground.j).surveyed = False
    world.summit = max(world.summit, ground.surface)
    world.revision += 1
