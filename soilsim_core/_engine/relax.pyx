"""Let soil slide until nothing is steeper than its angle of repose.

An avalanche follows the steepest way down for as long as its end would be too steep, and then lays the
whole track to one even slope. That does at once what passing soil between pairs does in many rounds.
"""

from libc.math cimport sqrt, tan
from libc.stdint cimport int64_t

from .chance cimport draw
from .flow cimport wake_uphill, way_down
from .lattice cimport GROUND, QUANTA, VOID, Pocket, depth, room, tile_at
from .pile cimport pile_up
from .world cimport Visit, give, wake

# The slope that an avalanche leaves, as a share of the steepest. Eight directions build eight-sided
# piles, which hold what a cone does at 0.95, in the middle of this band.
cdef double SETTLED_SHARE = 0.9

cdef enum:
    # Both in drops of the steepest slope.
    MOST_RISE = 2  # of a track in one avalanche; with more, fingers of soil run out past a pile's foot
    TOWER = 64  # soil that stands this high falls on all sides at once


cdef Slopes slopes_at(double repose_angle) noexcept nogil:
    cdef Slopes slopes
    cdef int diagonal
    cdef double drop
    for diagonal in range(2):
        drop = tan(repose_angle) * QUANTA * sqrt(1 + diagonal)
        slopes.steepest[diagonal] = <int64_t>drop
        slopes.settled[diagonal] = <int64_t>(drop * SETTLED_SHARE)
    return slopes


cdef void relax(World* world, Lattice* lattice) noexcept nogil:
    cdef Pocket* source
    cdef Pocket* target
    cdef int direction = 0, first
    cdef size_t index

    while not world.scratch.waking.empty():
        world.scratch.awake.swap(world.scratch.waking)
        for index in range(world.scratch.awake.size()):
            source = world.scratch.awake[index]
            source.awake = False
            first = draw(&world.chance) & 7
            target = NULL
            if depth(source) > 0:
                target = way_down(world, lattice, source, source.surface, first, &direction)
            if target == NULL:
                if source.owner == GROUND:
                    note_change(world, lattice, source)
            elif source.surface - max(source.floor, target.surface) > TOWER * world.slopes.steepest[0]:
                pile_up(world, lattice, source, target, direction)
            else:
                avalanche(world, lattice, source, target, direction)
        world.scratch.awake.clear()


cdef inline void note_change(World* world, Lattice* lattice, const Pocket* ground) noexcept nogil:
    tile_at(lattice, ground.i, ground.j).surveyed = False
    world.summit = max(world.summit, ground.surface)
    world.revision += 1


cdef inline void avalanche(
    World* world, Lattice* lattice, Pocket* source, Pocket* target, int direction
) noexcept nogil:
    cdef int64_t run = world.slopes.settled[direction & 1]
    cdef int64_t total = source.surface, level = source.surface, count = 1
    # The level may neither sink into a floor nor rise into a ceiling.
    cdef int64_t least = source.floor
    cdef int64_t most = min(target.ceiling, target.surface + MOST_RISE * world.slopes.steepest[0]) + run

    if min((source.surface + target.surface + run) >> 1, most) <= least:
        drop_all(world, lattice, source, target)
        return

    world.scratch.visits.clear()
    world.scratch.visits.push_back(Visit(source, 0, source.surface))
    while True:
        world.scratch.visits.push_back(Visit(target, run, target.surface + run))
        total += target.surface + run
        count += 1
        least = max(least, target.floor + run)
        level = min(divide_down(total, count), most)
        if level <= least:
            lay_track(world, lattice, least, total - least * count, count - 1)
            return
        target.surface = level - run  # for now, so that the track cannot turn back on itself
        target = way_down(world, lattice, target, target.surface, direction, &direction)
        run += world.slopes.settled[direction & 1]
        if target == NULL or target.owner == VOID or target.ceiling + run < level:
            lay_track(world, lattice, level, total - level * count, 0)
            return


cdef inline int64_t divide_down(int64_t total, int64_t count) noexcept nogil:
    cdef int64_t quotient = total // count
    return quotient - (quotient * count > total)


cdef inline void drop_all(World* world, Lattice* lattice, Pocket* source, Pocket* target) noexcept nogil:
    """Soil slides off bare steel."""
    cdef int64_t amount = min(depth(source), room(target))
    source.surface -= amount
    give(world, target, amount)
    wake(world, source)
    wake_uphill(world, lattice, source)


cdef inline void lay_track(
    World* world, Lattice* lattice, int64_t level, int64_t remainder, size_t remainder_to
) noexcept nogil:
    cdef Visit* track = world.scratch.visits.data()
    cdef size_t index, count = world.scratch.visits.size()
    for index in range(count):
        track[index].pocket.surface = level - track[index].run
        wake(world, track[index].pocket)
    track[remainder_to].pocket.surface += remainder
    for index in range(count):
        if track[index].pocket.surface + track[index].run < track[index].level:
            wake_uphill(world, lattice, track[index].pocket)
