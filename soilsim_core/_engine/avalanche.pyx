"""One slide of soil, along a track that is then laid to one even slope.

The track grows downhill while its foot would be too steep, and uphill while its head would be undercut.
That does at once what passing soil between pairs of neighbours does in many rounds.
"""

from libc.stdint cimport int64_t

from .flow cimport facing, look_around, steepest_way
from .lattice cimport STEP_I, STEP_J, VOID, depth, gaps_meet, room, top_at
from .world cimport Slopes, Visit, give, wake

cdef enum:
    # Drops that a track may rise in one avalanche. With more, fingers of soil run out past a pile's foot.
    MOST_RISE = 2
    LONGEST_TRACK = 512

    DOWN = 1
    UP = -1


cdef struct End:
    Pocket* pocket
    int i, j
    int direction  # in which it grew last
    int64_t run  # the height that the slope loses from the source to here


cdef struct Track:
    # A pocket's level is its surface plus its run. The track is laid at the mean of the levels.
    int64_t count, total
    int64_t least, most  # the mean may neither sink into a floor nor rise into a ceiling


cdef void avalanche(
    World* world, Lattice* lattice, Pocket* source, Pocket* target, int direction, int salt
) noexcept nogil:
    cdef Visit visits[LONGEST_TRACK]
    cdef Slopes slopes = world.slopes
    cdef End head = End(source, source.i, source.j, direction ^ 4, 0)
    cdef End foot = End(target, target.i, target.j, direction, slopes.settled[direction & 1])
    cdef Track track = Track(0, 0, source.floor, target.surface + foot.run + MOST_RISE * slopes.steepest[0])
    cdef int64_t halfway = (source.surface + target.surface + foot.run) >> 1, count = 0, spare

    if min(halfway, track.most, target.ceiling + foot.run) <= source.floor:
        drop_all(world, source, target)
        return
    add(&track, visits, &head)
    add(&track, visits, &foot)
    while count < track.count:
        while not is_bare(&track) and grow(&slopes, lattice, &track, &foot, DOWN, salt):
            add(&track, visits, &foot)
        count = track.count
        while not is_bare(&track) and grow(&slopes, lattice, &track, &head, UP, salt):
            add(&track, visits, &head)

    if is_bare(&track):
        lay(world, &track, visits, track.least, 0)
        foot.pocket.surface += track.total - track.least * track.count
    elif track.total >= track.most * track.count:
        lay(world, &track, visits, track.most, 0)
        source.surface += track.total - track.most * track.count
    else:
        spare = track.total - track.least * track.count
        lay(world, &track, visits, track.least + spare // track.count, spare % track.count)


cdef inline void add(Track* track, Visit* visits, const End* end) noexcept nogil:
    end.pocket.marked = True
    visits[track.count].pocket, visits[track.count].run = end.pocket, end.run
    track.count += 1
    track.total += end.pocket.surface + end.run
    track.least = max(track.least, end.pocket.floor + end.run)
    track.most = min(track.most, end.pocket.ceiling + end.run)


cdef inline bint is_bare(const Track* track) noexcept nogil:
    """Has the slope come down to a floor?"""
    return track.total <= track.least * track.count


cdef inline bint grow(
    const Slopes* slopes, Lattice* lattice, const Track* track, End* end, int way, int salt
) noexcept nogil:
    """Move an end on: straight ahead if that is too steep, or else the steepest way."""
    cdef Pocket* tops[8]
    cdef int direction = end.direction
    cdef Pocket* pocket = top_at(lattice, end.i + STEP_I[direction], end.j + STEP_J[direction])
    cdef int64_t run

    pocket = facing(end.pocket, pocket)
    if not is_too_steep(slopes, track, end, pocket, direction, way):
        look_around(lattice, end.pocket, tops)
        direction = steepest_way(slopes, tops, way, salt)
        pocket = tops[direction]
        if not is_too_steep(slopes, track, end, pocket, direction, way):
            return False
    run = end.run + way * slopes.settled[direction & 1]
    if pocket.marked or not gaps_meet(end.pocket, pocket) or not can_join(track, pocket, run, way):
        return False
    end[0] = End(pocket, end.i + STEP_I[direction], end.j + STEP_J[direction], direction, run)
    return True


cdef inline bint is_too_steep(
    const Slopes* slopes, const Track* track, const End* end, const Pocket* pocket, int direction, int way
) noexcept nogil:
    cdef int64_t limit = pocket.surface + end.run + way * slopes.steepest[direction & 1]
    if way == DOWN:
        return limit * track.count < track.total and limit < track.most
    return limit * track.count > track.total


cdef inline bint can_join(const Track* track, const Pocket* pocket, int64_t run, int way) noexcept nogil:
    """A new foot needs room for the track's soil, and a new head needs soil enough to give."""
    cdef int64_t total = track.total + pocket.surface + run, count = track.count + 1
    if count > LONGEST_TRACK or pocket.owner == VOID:
        return False
    if way == DOWN:
        return pocket.ceiling + run >= track.most or (pocket.ceiling + run) * track.count >= track.total
    return (pocket.floor + run) * count < total <= track.most * count


cdef inline void drop_all(World* world, Pocket* source, Pocket* target) noexcept nogil:
    """Soil slides off bare steel."""
    cdef int64_t amount = min(depth(source), room(target))
    source.surface -= amount
    wake(world, source)
    give(world, target, amount)


cdef inline void lay(
    World* world, const Track* track, Visit* visits, int64_t level, int64_t odd
) noexcept nogil:
    """The first `odd` pockets take one quantum more."""
    cdef Pocket* pocket
    cdef int64_t index
    for index in range(track.count):
        pocket = visits[index].pocket
        pocket.surface = level - visits[index].run + (index < odd)
        pocket.marked = False
        wake(world, pocket)
