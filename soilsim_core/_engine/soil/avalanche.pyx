"""Slide soil down one track of pockets, and lay that track to an even slope.

The track grows downhill while its foot would be too steep, and uphill while its head would be undercut.
That does at once what passing soil between pairs of neighbours does in many rounds.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport MOST_RISE
from ..data.patch cimport MARKED, ON_RIM, VOID, Patch, Pocket, depth, gaps_meet, is_roofed, room
from ..data.patch_layout cimport grow_around
from ..data.scratch cimport Slide
from ..data.world cimport Slopes, give, wake, wake_lowered, wake_raised
from .flow cimport DOWN, UP, facing, steepest_way, would_slide

cdef enum:
    LONGEST_TRACK = 512


cdef struct End:
    Pocket* pocket
    int direction  # in which it grew last
    int64_t run  # the height that the slope loses from the source to here


cdef struct Track:
    # A pocket's level is its surface plus its run. The track is laid at the mean of the levels.
    int64_t count, total
    int64_t least, most  # the mean may neither sink into a floor nor rise into a ceiling


cdef struct Visit:
    Pocket* pocket
    int64_t run


cdef void avalanche(World* world, int salt) noexcept nogil:
    """From `scratch.slide`."""
    cdef Pocket* rim = try_avalanche(world, world.scratch.slide, salt)
    while rim != NULL:
        grow_around(world, rim)
        rim = try_avalanche(world, world.scratch.slide, salt)


cdef inline Pocket* try_avalanche(World* world, Slide start, int salt) noexcept nogil:
    """If the track comes to a pocket on the patch's rim, return that, with nothing changed."""
    cdef Visit visits[LONGEST_TRACK]
    cdef Slopes slopes = world.slopes
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* source = start.source
    cdef Pocket* target = start.target
    cdef End head = End(source, start.direction ^ 4, 0)
    cdef End foot = End(target, start.direction, slopes.settled[start.direction & 1])
    cdef Track track = Track(0, 0, source.floor, target.surface + foot.run + MOST_RISE * slopes.steepest[0])
    cdef int64_t halfway = (source.surface + target.surface + foot.run) >> 1, count = 0, spare

    ensure(would_slide(&slopes, source, target, start.direction))
    ensure(not (source.flags | target.flags) & MARKED)
    if min(halfway, track.most, target.ceiling + foot.run) <= source.floor:
        drop_all(world, source, target)
        return NULL
    add(&track, visits, &head)
    add(&track, visits, &foot)
    while count < track.count:
        while not foot.pocket.flags & ON_RIM and not is_bare(&track) and lower_foot(patch, &slopes, &track, &foot, salt):
            add(&track, visits, &foot)
        count = track.count
        while not head.pocket.flags & ON_RIM and not is_bare(&track) and raise_head(patch, &slopes, &track, &head, salt):
            add(&track, visits, &head)
    if (head.pocket.flags | foot.pocket.flags) & ON_RIM:
        for spare in range(track.count):
            visits[spare].pocket.flags &= ~MARKED
        return head.pocket if head.pocket.flags & ON_RIM else foot.pocket

    wake_raised(world, source)
    if is_bare(&track):
        wake_raised(world, foot.pocket)
        lay(world, &track, visits, track.least, 0)
        foot.pocket.surface += track.total - track.least * track.count
    elif track.total >= track.most * track.count:
        lay(world, &track, visits, track.most, 0)
        source.surface += track.total - track.most * track.count
    else:
        spare = track.total - track.least * track.count
        lay(world, &track, visits, track.least + spare // track.count, spare % track.count)
    ensure(sum_of_levels(visits, track.count) == track.total)  # no soil is lost or made
    return NULL


cdef inline int64_t sum_of_levels(const Visit* visits, int64_t count) noexcept nogil:
    cdef int64_t total = 0, index
    for index in range(count):
        total += visits[index].pocket.surface + visits[index].run
    return total


cdef inline void add(Track* track, Visit* visits, const End* end) noexcept nogil:
    ensure(track.count < LONGEST_TRACK)
    end.pocket.flags |= MARKED
    visits[track.count].pocket, visits[track.count].run = end.pocket, end.run
    track.count += 1
    track.total += end.pocket.surface + end.run
    track.least = max(track.least, end.pocket.floor + end.run)
    track.most = min(track.most, end.pocket.ceiling + end.run)


cdef inline bint is_bare(const Track* track) noexcept nogil:
    """Has the slope come down to a floor?"""
    return track.total <= track.least * track.count


cdef inline bint lower_foot(const Patch* patch, const Slopes* slopes, const Track* track, End* foot, int salt) noexcept nogil:
    """Move on, the steepest way, to a pocket that is too far below and has room."""
    cdef End ahead = step_from(patch, slopes, foot, steepest_way(patch, slopes, foot.pocket, DOWN, salt), DOWN)
    cdef int64_t limit = ahead.pocket.surface + foot.run + slopes.steepest[ahead.direction & 1]
    cdef int64_t ceiling = ahead.pocket.ceiling + ahead.run
    if limit * track.count >= track.total or limit >= track.most:
        return False
    if ahead.pocket.owner <= VOID or (ceiling < track.most and ceiling * track.count < track.total):
        return False
    return move_to(track, foot, &ahead)


cdef inline bint raise_head(const Patch* patch, const Slopes* slopes, const Track* track, End* head, int salt) noexcept nogil:
    """Move on to a pocket that is too far above and has soil to give. Straight ahead is quickest to try."""
    cdef End ahead = step_from(patch, slopes, head, head.direction, UP)
    cdef int64_t total, count = track.count + 1
    if not is_too_high(slopes, track, head, &ahead):
        ahead = step_from(patch, slopes, head, steepest_way(patch, slopes, head.pocket, UP, salt), UP)
        if not is_too_high(slopes, track, head, &ahead):
            return False
    total = track.total + ahead.pocket.surface + ahead.run
    if not (ahead.pocket.floor + ahead.run) * count < total <= track.most * count:
        return False
    return move_to(track, head, &ahead)


cdef inline End step_from(const Patch* patch, const Slopes* slopes, const End* end, int direction, int way) noexcept nogil:
    cdef Pocket* pocket = facing(patch, end.pocket, direction, is_roofed(end.pocket))
    cdef int64_t drop = slopes.settled[direction & 1] - ((direction ^ end.direction) & 1) * slopes.shortcut
    return End(pocket, direction, end.run + way * drop)


cdef inline bint is_too_high(
    const Slopes* slopes, const Track* track, const End* head, const End* ahead
) noexcept nogil:
    cdef int64_t limit = ahead.pocket.surface + head.run - slopes.steepest[ahead.direction & 1]
    return limit * track.count > track.total


cdef inline bint move_to(const Track* track, End* end, const End* ahead) noexcept nogil:
    if ahead.pocket.flags & MARKED or not gaps_meet(end.pocket, ahead.pocket) or track.count == LONGEST_TRACK:
        return False
    end[0] = ahead[0]
    return True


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
    cdef int64_t index, surface
    for index in range(track.count):
        pocket = visits[index].pocket
        surface = level - visits[index].run + (index < odd)
        if surface > pocket.surface:
            wake_raised(world, pocket)
        else:
            wake_lowered(world, pocket)
        pocket.surface = surface
        pocket.flags &= ~MARKED
