"""Let soil slide until nothing is steeper than its angle of repose.

Two work lists hold the pockets that have changed: soil may slide out of one that has been raised, and into
one that has been lowered. Most are at rest, so each list is first sifted by a test without branches.
"""

from libc.stdint cimport SIZE_MAX, int64_t, uint64_t

from ..base.area cimport Area, around, contains, grown, hull, is_empty
from ..base.assertions cimport ensure
from ..base.constants cimport LONE_TOWER, TOWER
from ..base.relief cimport HIGHEST_GROUND, HIGHEST_LOAD, SKY
from ..data.patch cimport (
    BY_STEEL, GROUND, LOWERED, ON_RIM, OVERHUNG, RAISED, Pocket, depth, flag_around, i_of, is_roofed, j_of,
    room, top_of,
)
from ..data.patch_layout cimport grow_around
from ..data.random cimport draw_below, shuffle
from ..data.scratch cimport Scratch, Slide, WorkList
from ..data.world cimport wake, wake_lowered, wake_raised
from .avalanche cimport avalanche
from .bank cimport collapse_faces, crumble_beside, fail_around
from .flow cimport DOWN, UP
from .pile cimport pile_up
from .steepest cimport Steepest, least_margin, steepest_neighbour

cdef enum:
    # After every so many rounds, it pauses if soil has run this many columns on, and is only a trickle: in
    # this few pockets, or this sparse.
    PAUSE_ROUNDS = 8
    FAR = 48
    FEW_AWAKE = 4096
    COLUMNS_PER_AWAKE = 16

ctypedef void (*Undermining)(World* world, Pocket* target) noexcept nogil


cdef bint relax(World* world, bint may_pause) noexcept nogil:
    """Return whether all is at rest. A pause lets the caller move the patch along with soil that runs far."""
    cdef Scratch* scratch = world.scratch
    cdef int64_t loosened = world.books.loosened
    cdef int rounds = 0
    cdef Area home
    ensure(scratch.overfull.empty())  # displacing comes first
    scratch.is_collapsing = False
    sift(world, &scratch.raised, DOWN)
    # In any regular order, a heap leans towards the pockets that come last.
    shuffle(&world.random_state, scratch.batch.items.data(), scratch.batch.count)
    while True:
        slide_out(world)
        # During a collapse, more of the face follows only once its soil has run out, in thicker slices.
        if not (scratch.is_collapsing and scratch.raised.count):
            slide_in(world)
        if is_at_rest(scratch) and not scratch.undercut.empty():
            collapse_faces(world, loosened)
        if is_at_rest(scratch):
            trim_towers(world)
        if is_at_rest(scratch):
            return True
        rounds += 1
        if may_pause and rounds == PAUSE_ROUNDS:
            home = grown(area_raised(scratch), FAR)
        elif may_pause and rounds % PAUSE_ROUNDS == 0 and has_trickled_from(scratch, home):
            return False
        sift(world, &scratch.raised, DOWN)


cdef inline bint is_at_rest(const Scratch* scratch) noexcept nogil:
    return not (scratch.raised.count or scratch.lowered.count)


cdef Area area_raised(Scratch* scratch) noexcept nogil:
    cdef Area area = Area(0, 0, 0, 0)
    cdef Pocket* pocket
    for pocket in scratch.raised.items.data()[:scratch.raised.count]:
        area = hull(area, around(i_of(&scratch.patch, pocket), j_of(&scratch.patch, pocket), 0))
    return area


cdef bint has_trickled_from(Scratch* scratch, Area home) noexcept nogil:
    """With no collapse under way, and no level too high to be written back."""
    cdef Pocket* pocket
    if scratch.is_collapsing or not (scratch.undercut.empty() and scratch.towers.empty()):
        return False
    cdef Area area = area_raised(scratch)
    cdef int64_t awake = scratch.raised.count + scratch.lowered.count
    cdef int64_t columns = <int64_t>(area.end_i - area.i) * (area.end_j - area.j)
    if is_empty(area) or contains(home, area) or (awake > FEW_AWAKE and columns < COLUMNS_PER_AWAKE * awake):
        return False
    for pocket in scratch.raised.items.data()[:scratch.raised.count]:
        if pocket.surface > HIGHEST_GROUND:
            return False
    return True


cdef inline void sift(World* world, WorkList* work, int way) noexcept nogil:
    """Empty a work list, and put in `scratch.batch` those of its pockets that may not be at rest."""
    clear_of_rim(world, work)
    cdef Pocket** items = work.items.data()
    cdef Pocket** kept = world.scratch.batch.items.data()
    cdef Pocket* pocket
    cdef Py_ssize_t stride = world.scratch.patch.stride
    cdef int64_t straight = world.slopes.steepest[0], diagonal = world.slopes.steepest[1], signs
    for pocket in items[:work.count]:
        pocket.flags &= ~(RAISED if way == DOWN else LOWERED)
        if way == DOWN and pocket.surface > HIGHEST_GROUND:
            world.scratch.towers.push_back(pocket)
        signs = least_margin(pocket, stride, straight, diagonal, way)
        signs |= -<int64_t>(pocket.flags & (OVERHUNG if way == DOWN else BY_STEEL))
        signs &= -(depth(pocket) if way == DOWN else room(pocket))
        kept[0] = pocket
        kept += <uint64_t>signs >> 63
    work.count, world.scratch.batch.count = 0, kept - world.scratch.batch.items.data()


cdef inline void clear_of_rim(World* world, WorkList* work) noexcept nogil:
    cdef size_t index
    for index in range(work.count if work.flags & ON_RIM else 0):
        if work.items[index].flags & ON_RIM:
            grow_around(world, work.items[index])
    work.flags = 0


cdef inline void slide_out(World* world) noexcept nogil:
    """Of each pocket in the batch that has a way down. It is then woken again."""
    cdef Scratch* scratch = world.scratch
    cdef size_t index, salt = draw_below(&world.random_state, 8) if scratch.batch.count else 0
    cdef Pocket* source
    cdef Steepest target
    for index in range(scratch.batch.count):
        source, salt = scratch.batch.items[index], (salt + 1) & 7
        if depth(source) > 0:
            target = steepest_neighbour(&scratch.patch, world.slopes.costs[salt], source, DOWN)
            if target.pocket != NULL:
                wake_raised(world, source)
                slide(world, Slide(source, target.pocket, target.key & 7), salt & 1)
    scratch.batch.count = 0


cdef inline void slide_in(World* world) noexcept nogil:
    """To each lowered pocket that is too far below a neighbour. It is then woken again."""
    cdef Scratch* scratch = world.scratch
    if world.has_cohesive_soil:
        undermine_all(world, &scratch.lowered, fail_around)
    sift(world, &scratch.lowered, UP)
    if scratch.patch.has_bank and world.has_cohesionless_soil:
        undermine_all(world, &scratch.batch, crumble_beside)  # it crumbles only where it is too steep

    cdef size_t index, salt = draw_below(&world.random_state, 8) if scratch.batch.count else 0
    cdef Pocket* target
    cdef Steepest source
    for index in range(scratch.batch.count):
        target, salt = scratch.batch.items[index], (salt + 1) & 7
        if room(target) <= 0:
            continue
        if is_roofed(target):  # it may have been full when the patch was laid out
            flag_around(&scratch.patch, top_of(&scratch.patch, target), OVERHUNG)
        source = steepest_neighbour(&scratch.patch, world.slopes.costs[salt], target, UP)
        if source.pocket != NULL:
            wake_lowered(world, target)
            if not source.pocket.flags & RAISED:  # or else it is about to choose its own way down
                slide(world, Slide(source.pocket, target, source.key & 7 ^ 4), salt & 1)
    scratch.batch.count = 0


cdef void undermine_all(World* world, WorkList* work, Undermining undermine) noexcept nogil:
    cdef size_t index
    clear_of_rim(world, work)
    for index in range(work.count):
        if room(work.items[index]) > 0:
            undermine(world, work.items[index])


cdef inline void slide(World* world, Slide start, bint keeps_left) noexcept nogil:
    """A tower falls on all sides at once, where that is quicker or rounder than avalanches."""
    cdef int64_t height = start.source.surface - max(start.source.floor, start.target.surface)
    cdef int64_t drop = world.slopes.steepest[0]
    cdef bint is_lone_tower = height > LONE_TOWER * drop and world.scratch.batch.count == 1
    world.scratch.slide = start
    if height > TOWER * drop or start.source.surface > SKY:
        pile_up(world, SIZE_MAX)
    # A thin coat on a wide pile is left to avalanches, which need not visit all of it.
    elif not (is_lone_tower and pile_up(world, 4 * height // drop)):
        avalanche(world, keeps_left)
    world.scratch.slide.source = NULL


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
