"""Let soil slide until nothing is steeper than its angle of repose.

Two work lists hold the pockets that have changed: soil may slide out of one that has been raised, and into
one that has been lowered. Most are at rest, which a test without branches shows quickly.
"""

from libc.math cimport sqrt, tan
from libc.stdint cimport SIZE_MAX, int64_t, uint64_t

from ..base.assertions cimport ensure
from ..base.constants cimport DIAGONAL_STEP, GENTLE_SLOPE, LONE_TOWER, SETTLED_SLOPE, STEEPEST_SLOPE, TOWER, TURNING_SLOPE
from ..base.relief cimport HIGHEST_GROUND, HIGHEST_LOAD, QUANTA, SKY
from ..data.directions cimport STEP_I, STEP_J
from ..data.ground cimport History
from ..data.patch cimport (
    GROUND, LOWERED, ON_RIM, OVERHUNG, RAISED, Patch, Pocket, beside_top, depth, gaps_meet, is_roofed, room, top_of,
)
from ..data.patch_layout cimport grow_around
from ..data.random cimport draw, shuffle
from ..data.scratch cimport Scratch, Slide, WorkList
from ..data.world cimport wake, wake_lowered, wake_raised
from .avalanche cimport avalanche
from .bank cimport collapse_faces, note_lowered, undermine
from .flow cimport DOWN, UP, can_pass, next_below
from .pile cimport pile_up


cdef Slopes slopes_at(double repose_angle) noexcept nogil:
    cdef Slopes slopes
    cdef int diagonal, salt, direction
    slopes.repose = tan(repose_angle) * QUANTA
    for diagonal in range(2):
        slopes.steepest[diagonal] = <int>(slopes.repose * STEEPEST_SLOPE * (DIAGONAL_STEP if diagonal else 1))
        slopes.settled[diagonal] = <int>(slopes.repose * SETTLED_SLOPE * (DIAGONAL_STEP if diagonal else 1))
        slopes.gentle[diagonal] = <int>(slopes.repose * GENTLE_SLOPE * (DIAGONAL_STEP if diagonal else 1))
    slopes.shortcut = <int>(slopes.settled[0] * (1 + DIAGONAL_STEP - sqrt(5)))
    for diagonal in range(2):
        slopes.turning[diagonal] = slopes.steepest[1 - diagonal] - slopes.steepest[diagonal] + <int>(slopes.repose * TURNING_SLOPE)
    for salt in range(8):
        for direction in range(8):
            slopes.costs[salt][direction] = slopes.steepest[direction & 1] * 64 + (direction ^ salt) * 8 + direction
    return slopes


cdef void relax(World* world) noexcept nogil:
    cdef Scratch* scratch = world.scratch
    cdef bint is_first = True
    cdef int64_t loosened = world.books.loosened
    scratch.is_collapsing = False
    ensure(scratch.overfull.empty())  # displacing comes first
    while scratch.lowered.count or scratch.raised.count:
        sift(world, &scratch.raised, DOWN)
        if is_first:  # in any regular order, a heap leans towards the pockets that come last
            shuffle(&world.random_state, scratch.batch.items.data(), scratch.batch.count)
        start_slides(world, DOWN)
        if world.material.critical_height:
            undermine_all(world, &scratch.lowered)
        sift(world, &scratch.lowered, UP)
        if scratch.patch.has_bank and not world.material.critical_height:  # it crumbles only where it is too steep
            undermine_all(world, &scratch.batch)
        start_slides(world, UP)
        is_first = False
        if not (scratch.undercut.empty() or scratch.lowered.count or scratch.raised.count):
            collapse_faces(world, loosened)
        if not (scratch.towers.empty() or scratch.lowered.count or scratch.raised.count):
            trim_towers(world)


cdef void undermine_all(World* world, WorkList* lowered) noexcept nogil:
    cdef size_t index
    for index in range(lowered.count):
        if lowered.items[index].flags & ON_RIM:
            grow_around(world, lowered.items[index])
        if room(lowered.items[index]) > 0:
            undermine(world, lowered.items[index])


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


cdef inline void sift(World* world, WorkList* work, int way) noexcept nogil:
    """Empty a work list, and put in `scratch.batch` those of its pockets that may not be at rest."""
    cdef Patch* patch = &world.scratch.patch
    cdef size_t index
    cdef Pocket** items = work.items.data()
    cdef int flags = 0
    for index in range(work.count):
        flags |= items[index].flags
    for index in range(work.count if flags & ON_RIM else 0):
        if work.items[index].flags & ON_RIM:
            grow_around(world, work.items[index])

    cdef Pocket* pocket
    cdef Pocket** kept = world.scratch.batch.items.data()
    cdef History* histories = patch.histories.data()
    cdef Py_ssize_t stride = patch.stride
    cdef int64_t straight = world.slopes.steepest[0], diagonal = world.slopes.steepest[1], signs
    cdef size_t count = work.count
    items = work.items.data()
    for index in range(count):
        kept[0] = pocket = items[index]
        pocket.flags &= ~(RAISED if way == DOWN else LOWERED)
        if way == UP:
            note_lowered(&histories[pocket.cell], pocket)
        elif pocket.surface > HIGHEST_GROUND:
            world.scratch.towers.push_back(pocket)
        signs = margins(pocket, stride, straight, diagonal, way) | -<int64_t>(pocket.flags & OVERHUNG)
        kept += <uint64_t>(signs & -(depth(pocket) if way == DOWN else room(pocket))) >> 63
    work.count, world.scratch.batch.count = 0, kept - world.scratch.batch.items.data()


cdef inline void start_slides(World* world, int way) noexcept nogil:
    """Out of each pocket of the batch, or into it. It is then woken again."""
    cdef Scratch* scratch = world.scratch
    cdef size_t index, salt = draw(&world.random_state) >> 28 if scratch.batch.count else 0
    cdef Pocket* pocket
    cdef Pocket* beside
    cdef int direction
    for index in range(scratch.batch.count):
        pocket = scratch.batch.items[index]
        beside = steepest_neighbour(&scratch.patch, world.slopes.costs[(salt + index) & 7], pocket, way, &direction)
        if beside == NULL:
            continue
        if way == DOWN:
            wake_raised(world, pocket)
            slide(world, pocket, beside, direction, (salt >> 3) + index & 1)
        else:
            wake_lowered(world, pocket)
            if not beside.flags & RAISED:  # or else it is about to choose its own way down
                slide(world, beside, pocket, direction ^ 4, (salt >> 3) + index & 1)
    scratch.batch.count = 0


cdef inline void slide(World* world, Pocket* source, Pocket* target, int direction, bint keeps_left) noexcept nogil:
    """A tower falls on all sides at once, where that is quicker or rounder than avalanches."""
    cdef int64_t height = source.surface - max(source.floor, target.surface), drop = world.slopes.steepest[0]
    world.scratch.slide = Slide(source, target, direction)
    if height > TOWER * drop or source.surface > SKY:
        pile_up(world, SIZE_MAX)
    # A thin coat on a wide pile is left to avalanches, which need not visit all of it.
    elif height <= LONE_TOWER * drop or world.scratch.batch.count > 1:
        avalanche(world, keeps_left)
    elif not pile_up(world, 4 * height // drop):
        avalanche(world, keeps_left)
    world.scratch.slide.source = NULL


cdef inline int64_t margins(
    const Pocket* top, Py_ssize_t stride, int64_t straight, int64_t diagonal, int way
) noexcept nogil:
    """Negative if it is too steep towards the highest pocket of any neighbouring column."""
    cdef int64_t signs = 0, limit
    cdef int direction
    for direction in range(8):
        limit = top.surface - way * (diagonal if direction & 1 else straight)
        signs |= way * (top[STEP_I[direction] * stride + STEP_J[direction]].surface - limit)
    return signs


cdef struct Steepest:
    Pocket* pocket
    int64_t key


cdef inline Pocket* steepest_neighbour(
    const Patch* patch, const int64_t* costs, Pocket* pocket, int way, int* steepest
) noexcept nogil:
    """The one to or from which soil would slide most, or NULL."""
    cdef Pocket* top = top_of(patch, pocket)
    cdef Pocket* before = top - patch.stride
    cdef Pocket* after = top + patch.stride
    cdef Steepest best = Steepest(NULL, way * 64 * pocket.surface)
    if (depth(pocket) if way == DOWN else room(pocket)) <= 0:
        return NULL
    search_column(&best, pocket, after, costs[0], way)
    search_column(&best, pocket, after + 1, costs[1], way)
    search_column(&best, pocket, top + 1, costs[2], way)
    search_column(&best, pocket, before + 1, costs[3], way)
    search_column(&best, pocket, before, costs[4], way)
    search_column(&best, pocket, before - 1, costs[5], way)
    search_column(&best, pocket, top - 1, costs[6], way)
    search_column(&best, pocket, after - 1, costs[7], way)
    steepest[0] = best.key & 7
    return best.pocket


cdef inline void search_column(Steepest* best, const Pocket* pocket, Pocket* beside, int64_t cost, int way) noexcept nogil:
    cdef int64_t key
    while True:
        key = way * 64 * beside.surface + cost
        if key < best.key and (can_pass(pocket, beside) if way == DOWN else pocket.ceiling > beside.top and depth(beside) > 0 and beside.ceiling > pocket.top):
            best[0] = Steepest(beside, key)
        if beside.bottom <= pocket.top:
            return
        beside = beside.below
