"""Turn a tower of soil into a pile, at a cost that follows the pile's area.

The pile grows around the tower's foot as water fills a basin, lowest pocket first, but with a sloping
surface. It stops growing where it would run over a brink or meet a ceiling, and `relax` takes it from there.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport LEAST_GAIN
from ..base.containers cimport pop_heap, push_heap, vector
from ..base.geometry cimport Vec, length, plus
from ..data.directions cimport STEP_I, STEP_J
from ..data.patch cimport MARKED, ON_RIM, Pocket, is_roofed, top_beside
from ..data.patch_layout cimport grow_around
from ..data.scratch cimport Slide, Visit
from ..data.world cimport give, wake
from .flow cimport can_pass, next_below

cdef int64_t ENDLESS = <int64_t>1 << 60  # above any tower, as SKY is not


cdef bint pile_up(World* world, size_t most_pockets) noexcept nogil:
    """From `scratch.slide`. Return False, with nothing changed, if it would cover over `most_pockets`."""
    cdef vector[Visit]* pile = &world.scratch.visits
    cdef vector[Visit]* frontier = &world.scratch.frontier
    cdef const Slide* tower = &world.scratch.slide
    cdef int64_t level = tower.target.surface + world.slopes.steepest[tower.direction & 1]
    level = max(level, tower.source.floor)
    cdef int64_t amount = tower.source.surface - level, most = brim(tower.source), rise, odd
    cdef Visit visit

    ensure(amount > 0)
    take_in(world, Visit(tower.source, 0, level, 0, 0))
    while True:
        visit = next_to_cover(frontier)
        rise = max(0, min(visit.level, most) - level)
        rise = min(rise, amount // <int64_t>pile.size())
        level += rise
        amount -= rise * <int64_t>pile.size()
        if visit.level > level or level - visit.level > world.slopes.steepest[0]:
            break
        if amount < level - visit.level or brim(visit.pocket) + visit.run < level:
            break
        if pile.size() == most_pockets:
            forget_pile(world)
            return False
        amount -= level - visit.level
        most = min(most, brim(visit.pocket) + visit.run)
        take_in(world, visit)

    # What is too little to raise the whole pile would stand as a tower again, for ever.
    odd = amount if visit.level > level and level < most else 0
    lay_pile(world, level, odd)
    forget_pile(world)
    amount -= odd
    if visit.level <= level:
        rise = min(amount, brim(visit.pocket) - visit.pocket.surface)
        give(world, visit.pocket, rise)
        amount -= rise
    ensure(amount >= 0)
    tower.source.surface += amount
    return True


cdef inline int64_t brim(const Pocket* pocket) noexcept nogil:
    """The level to which it can be filled."""
    return pocket.ceiling if is_roofed(pocket) else ENDLESS


cdef inline int64_t drop_towards(World* world, const Visit* visit, int direction) noexcept nogil:
    """By the distance gained from the tower, so that the pile is round. A detour counts in full."""
    cdef Vec here = Vec(visit.i, visit.j, 0)
    cdef Vec step = Vec(STEP_I[direction], STEP_J[direction], 0)
    cdef double gain = length(plus(here, step)) - length(here)
    if gain < LEAST_GAIN * length(step):
        gain = length(step)
    return <int64_t>(gain * world.slopes.repose + 0.5)


cdef bint is_higher(const Visit a, const Visit b) noexcept nogil:
    if a.level != b.level:
        return a.level > b.level
    # A full order, so that every C++ library gives the same pile.
    if a.pocket.cell != b.pocket.cell:
        return a.pocket.cell > b.pocket.cell
    return a.pocket.top > b.pocket.top if a.pocket.top != b.pocket.top else a.run > b.run


cdef Visit next_to_cover(vector[Visit]* frontier) noexcept nogil:
    """The lowest pocket beside the pile. With none, one that is too high to be reached."""
    cdef Visit visit
    while not frontier.empty():
        pop_heap(frontier.data(), frontier.data() + frontier.size(), &is_higher)
        visit = frontier.back()
        frontier.pop_back()
        if not visit.pocket.flags & MARKED:
            return visit
    return Visit(NULL, 0, ENDLESS, 0, 0)


cdef void take_in(World* world, Visit visit) noexcept nogil:
    cdef vector[Visit]* frontier = &world.scratch.frontier
    cdef Pocket* target
    cdef int64_t run
    cdef int direction, i, j

    ensure(not visit.pocket.flags & MARKED)
    if visit.pocket.flags & ON_RIM:
        visit.pocket = grow_around(world, visit.pocket)
    visit.pocket.flags |= MARKED
    world.scratch.visits.push_back(visit)
    for direction in range(8):
        target = top_beside(&world.scratch.patch, visit.pocket, direction)
        while target != NULL:
            if not target.flags & MARKED and can_pass(visit.pocket, target):
                run = visit.run + drop_towards(world, &visit, direction)
                i, j = visit.i + STEP_I[direction], visit.j + STEP_J[direction]
                frontier.push_back(Visit(target, run, target.surface + run, i, j))
                push_heap(frontier.data(), frontier.data() + frontier.size(), &is_higher)
            target = next_below(target, visit.pocket)


cdef void forget_pile(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.visits.size()):
        world.scratch.visits[index].pocket.flags &= ~MARKED
    world.scratch.visits.clear()
    world.scratch.frontier.clear()


cdef void lay_pile(World* world, int64_t level, size_t odd) noexcept nogil:
    """The first `odd` pockets take one quantum more."""
    cdef Visit visit
    cdef size_t index
    for index in range(world.scratch.visits.size()):
        visit = world.scratch.visits[index]
        visit.pocket.surface = level - visit.run + (index < odd)
        wake(world, visit.pocket)
