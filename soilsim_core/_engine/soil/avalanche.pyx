"""Slide soil down one track of pockets, and lay that track to an even slope.

The track grows downhill while its foot would be too steep, and uphill while its head would be undercut.
That does at once what passing soil between pairs of neighbours does in many rounds.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport MOST_RISE
from ..base.slopes cimport Slopes
from ..data.patch cimport (
    LOWERED, MARKED, ON_RIM, RAISED, VOID, WOKEN, Patch, Pocket, beside_top, depth, gaps_meet, is_roofed,
    room, top_beside,
)
from ..data.patch_layout cimport grow_around
from ..data.scratch cimport Scratch
from ..data.world cimport give, wake_lowered, wake_raised
from .flow cimport DOWN, UP, would_slide

cdef enum:
    LONGEST_TRACK = 512


cdef struct End:
    Pocket* pocket
    int direction  # in which it grew last
    int64_t run  # the height that the slope loses from the source to here


cdef struct Stop:
    # A pocket of the track.
    Pocket* pocket
    int64_t run


cdef struct Track:
    # A pocket's level is its surface plus its run. The track is laid at the mean of the levels.
    int64_t count, total
    int64_t least, most  # the mean may neither sink into a floor nor rise into a ceiling
    Pocket* rim  # a pocket on the patch's rim that it has come to, or NULL


cdef void avalanche(World* world, bint keeps_left) noexcept nogil:
    """From `scratch.slide`. `keeps_left` settles which way it turns, where both are as steep."""
    cdef Pocket* rim
    while True:
        rim = try_avalanche(world, keeps_left)
        if rim == NULL:
            return
        grow_around(world, rim)


cdef inline Pocket* try_avalanche(World* world, bint keeps_left) noexcept nogil:
    """If the track comes to a pocket on the patch's rim, return that, with nothing changed."""
    cdef Stop stops[LONGEST_TRACK]
    cdef const Slopes* slopes = &world.slopes
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* source = world.scratch.slide.source
    cdef Pocket* target = world.scratch.slide.target
    cdef int direction = world.scratch.slide.direction
    cdef End head = End(source, direction ^ 4, 0)
    cdef End foot = End(target, direction, slopes.settled[direction & 1])
    cdef int64_t most = target.surface + foot.run + MOST_RISE * slopes.steepest[0]
    cdef Track track = Track(0, 0, source.floor, most, NULL)
    cdef int64_t halfway = (source.surface + target.surface + foot.run) >> 1, count = 0

    ensure(would_slide(slopes, source, target, direction))
    ensure(not (source.flags | target.flags) & MARKED)
    if (source.flags | target.flags) & ON_RIM:
        return source if source.flags & ON_RIM else target
    if min(halfway, track.most, target.ceiling + foot.run) <= source.floor:
        drop_all(world, source, target)
        return NULL
    add(&track, stops, head, True)
    add(&track, stops, foot, True)
    while count < track.count:
        extend(patch, slopes, &track, stops, &foot, DOWN, keeps_left)
        count = track.count
        extend(patch, slopes, &track, stops, &head, UP, keeps_left)
    if track.rim != NULL:
        return give_up(stops, track.count, track.rim)
    lay_track(world, &track, stops, foot.pocket)
    return NULL


cdef inline void extend(
    const Patch* patch, const Slopes* slopes, Track* track, Stop* stops, End* end, int way, bint keeps_left
) noexcept nogil:
    """Once out under the open sky, a track stays there, and has no ceilings to test."""
    while is_roofed(end.pocket):
        if not take_step(patch, slopes, track, stops, end, way, keeps_left, True):
            return
    while take_step(patch, slopes, track, stops, end, way, keeps_left, False):
        pass


cdef inline bint take_step(
    const Patch* patch, const Slopes* slopes, Track* track, Stop* stops, End* end, int way, bint keeps_left,
    bint roofed,
) noexcept nogil:
    """Move on to a pocket that is too far below and has room, or too far above and has soil to give."""
    if is_bare(track):
        return False
    cdef End ahead = look_ahead(patch, slopes, end[0], way, keeps_left, roofed)
    cdef Pocket* pocket = ahead.pocket
    cdef int64_t limit = pocket.surface + end.run + way * slopes.steepest[ahead.direction & 1]
    if way * limit * track.count >= way * track.total:
        return False
    if not (can_take(track, ahead, limit, roofed) if way == DOWN else can_give(track, ahead)):
        return False
    if (roofed and not gaps_meet(end.pocket, pocket)) or track.count == LONGEST_TRACK:
        return False
    if pocket.flags & (MARKED | ON_RIM):
        track.rim = pocket if pocket.flags & ON_RIM else track.rim
        return False
    end[0] = ahead
    add(track, stops, ahead, roofed)
    return True


cdef inline bint can_take(const Track* track, End ahead, int64_t limit, bint roofed) noexcept nogil:
    """Without the track rising too far, or into the pocket's ceiling."""
    cdef int64_t ceiling = ahead.pocket.ceiling + ahead.run
    if limit >= track.most or ahead.pocket.owner <= VOID:
        return False
    return not (roofed and ceiling < track.most and ceiling * track.count < track.total)


cdef inline bint can_give(const Track* track, End ahead) noexcept nogil:
    cdef int64_t total = track.total + ahead.pocket.surface + ahead.run, count = track.count + 1
    return (ahead.pocket.floor + ahead.run) * count < total <= track.most * count


cdef inline End look_ahead(
    const Patch* patch, const Slopes* slopes, End end, int way, bint keeps_left, bint roofed
) noexcept nogil:
    """A head goes straight on. So does a foot, unless an eighth of a turn is steeper."""
    cdef int direction = end.direction, diagonal = direction & 1
    cdef Pocket* straight = facing(patch, end.pocket, direction, roofed)
    if way == UP:
        return End(straight, direction, end.run - slopes.settled[diagonal])
    cdef int64_t left = facing(patch, end.pocket, (direction + 1) & 7, roofed).surface
    cdef int64_t right = facing(patch, end.pocket, (direction - 1) & 7, roofed).surface
    if straight.surface + slopes.steepest[diagonal] <= min(left, right) + slopes.steepest[1 - diagonal]:
        return End(straight, direction, end.run + slopes.settled[diagonal])
    direction = (direction - 1 + 2 * (left < right + keeps_left)) & 7
    cdef int64_t drop = slopes.settled[1 - diagonal] - slopes.shortcut
    return End(facing(patch, end.pocket, direction, roofed), direction, end.run + drop)


cdef inline Pocket* facing(const Patch* patch, Pocket* pocket, int direction, bint roofed) noexcept nogil:
    """The neighbouring column's highest pocket under this one's ceiling: mostly the only one in reach."""
    if not roofed:
        return beside_top(patch, pocket, direction)
    cdef Pocket* beside = top_beside(patch, pocket, direction)
    while beside.top >= pocket.ceiling and beside.below != NULL:
        beside = beside.below
    return beside


cdef inline void lay_track(World* world, const Track* track, Stop* stops, Pocket* foot) noexcept nogil:
    """What a floor or a ceiling keeps it from sharing out stays at one of its ends."""
    cdef int64_t spare = track.total - track.least * track.count, level, odd = 0
    cdef Pocket* keeper = NULL
    if spare <= 0:
        level, keeper = track.least, foot
    elif track.total >= track.most * track.count:
        level, keeper = track.most, stops[0].pocket
    else:
        level, odd = track.least + spare // track.count, spare % track.count
    lay(world.scratch, stops, track.count, level, odd)
    if keeper != NULL:
        keeper.surface += track.total - level * track.count
        wake_raised(world, keeper)
    ensure(sum_of_levels(stops, track.count) == track.total)  # no soil is lost or made


cdef Pocket* give_up(Stop* stops, int64_t count, Pocket* rim) noexcept nogil:
    cdef int64_t index
    for index in range(count):
        stops[index].pocket.flags &= ~MARKED
    return rim


cdef inline int64_t sum_of_levels(const Stop* stops, int64_t count) noexcept nogil:
    cdef int64_t total = 0, index
    for index in range(count):
        total += stops[index].pocket.surface + stops[index].run
    return total


cdef inline void add(Track* track, Stop* stops, End end, bint roofed) noexcept nogil:
    ensure(track.count < LONGEST_TRACK)
    end.pocket.flags |= MARKED
    stops[track.count].pocket, stops[track.count].run = end.pocket, end.run
    track.count += 1
    track.total += end.pocket.surface + end.run
    track.least = max(track.least, end.pocket.floor + end.run)
    if roofed:
        track.most = min(track.most, end.pocket.ceiling + end.run)


cdef inline bint is_bare(const Track* track) noexcept nogil:
    """Has the slope come down to a floor?"""
    return track.total <= track.least * track.count


cdef inline void drop_all(World* world, Pocket* source, Pocket* target) noexcept nogil:
    """Soil slides off bare steel."""
    cdef int64_t amount = min(depth(source), room(target))
    source.surface -= amount
    wake_lowered(world, source)
    give(world, target, amount)


cdef inline void lay(Scratch* scratch, Stop* stops, int64_t count, int64_t level, int64_t odd) noexcept nogil:
    """The first `odd` pockets take one quantum more. Each is woken, with no branch on which way it went.

    That counts on RAISED being 1, and LOWERED 2.
    """
    cdef Pocket** raised = scratch.raised.items.data() + scratch.raised.count
    cdef Pocket** lowered = scratch.lowered.items.data() + scratch.lowered.count
    cdef Pocket* pocket
    cdef int64_t index, surface
    cdef int flag, is_new
    for index in range(count):
        pocket = stops[index].pocket
        surface = level - stops[index].run + (index < odd)
        flag = LOWERED - (surface > pocket.surface)
        is_new = flag & ~pocket.flags
        raised[0] = lowered[0] = pocket
        raised += is_new & RAISED
        lowered += is_new >> 1
        pocket.surface, pocket.flags = surface, pocket.flags & ~MARKED | flag | WOKEN
    scratch.raised.count = raised - scratch.raised.items.data()
    scratch.lowered.count = lowered - scratch.lowered.items.data()
