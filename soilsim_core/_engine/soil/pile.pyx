"""Turn a tower of soil into a pile, at a cost that follows the pile's area.

The pile grows around the tower's foot as water fills a basin, lowest pocket first, but with a sloping
surface. It stops growing where it would run over a brink or meet a ceiling, and `relax` takes it from there.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport LEAST_GAIN
from ..base.containers cimport pop_heap, push_heap, vector
from ..base.geometry cimport Vec, length, plus
from ..data.lattice cimport STEP_I, STEP_J, top_beside
from ..data.world cimport Visit, give, wake
from .flow cimport can_pass, is_roofed, next_below

cdef int64_t ENDLESS = <int64_t>1 << 60  # above any tower, as SKY is not


cdef bint pile_up(
    World* world, Lattice* lattice, Pocket* source, Pocket* lowest, int direction, size_t most_pockets
) noexcept nogil:
    """Return False, with nothing changed, if the pile would cover more than `most_pockets`."""
    cdef vector[Visit]* pile = &world.scratch.visits
    cdef vector[Visit]* frontier = &world.scratch.frontier
    cdef int64_t level = max(source.floor, lowest.surface + world.slopes.steepest[direction & 1])
    cdef int64_t amount = source.surface - level, most = brim(source), rise, odd
    cdef Visit visit

    ensure(amount > 0)
    pile.clear()
    frontier.clear()
    cover(world, lattice, Visit(source, 0, level))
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
            unmark(pile)
            return False
        amount -= level - visit.level
        most = min(most, brim(visit.pocket) + visit.run)
        cover(world, lattice, visit)

    # What is too little to raise the whole pile would stand as a tower again, for ever.
    odd = amount if visit.level > level and level < most else 0
    unmark(pile)
    lay_pile(world, level, odd)
    amount -= odd
    if visit.level <= level:
        rise = min(amount, brim(visit.pocket) - visit.pocket.surface)
        give(world, visit.pocket, rise)
        amount -= rise
    ensure(amount >= 0)
    source.surface += amount
    return True


cdef inline int64_t brim(const Pocket* pocket) noexcept nogil:
    """The level to which it can be filled."""
    return pocket.ceiling if is_roofed(pocket) else ENDLESS


cdef inline int64_t drop_towards(World* world, const Pocket* pocket, int direction) noexcept nogil:
    """By the distance gained from the tower, so that the pile is round. A detour counts in full."""
    cdef Pocket* tower = world.scratch.visits[0].pocket
    cdef Vec here = Vec(pocket.i - tower.i, pocket.j - tower.j, 0)
    cdef Vec step = Vec(STEP_I[direction], STEP_J[direction], 0)
    cdef double gain = length(plus(here, step)) - length(here)
    if gain < LEAST_GAIN * length(step):
        gain = length(step)
    return <int64_t>(gain * world.slopes.repose + 0.5)


cdef bint is_higher(const Visit a, const Visit b) noexcept nogil:
    if a.level != b.level:
        return a.level > b.level
    # A full order, so that every C++ library gives the same pile.
    if a.pocket.i != b.pocket.i:
        return a.pocket.i > b.pocket.i
    return a.pocket.j > b.pocket.j if a.pocket.j != b.pocket.j else a.pocket.top > b.pocket.top


cdef Visit next_to_cover(vector[Visit]* frontier) noexcept nogil:
    """The lowest pocket beside the pile. With none, one that is too high to be reached."""
    cdef Visit visit
    while not frontier.empty():
        pop_heap(frontier.data(), frontier.data() + frontier.size(), &is_higher)
        visit = frontier.back()
        frontier.pop_back()
        if not visit.pocket.marked:
            return visit
    return Visit(NULL, 0, ENDLESS)


cdef void cover(World* world, Lattice* lattice, Visit visit) noexcept nogil:
    cdef vector[Visit]* frontier = &world.scratch.frontier
    cdef Pocket* target
    cdef int64_t run
    cdef int direction

    ensure(not visit.pocket.marked)
    visit.pocket.marked = True
    world.scratch.visits.push_back(visit)
    for direction in range(8):
        run = visit.run + drop_towards(world, visit.pocket, direction)
        target = top_beside(lattice, visit.pocket, direction)
        while target != NULL:
            if not target.marked and can_pass(visit.pocket, target):
                frontier.push_back(Visit(target, run, target.surface + run))
                push_heap(frontier.data(), frontier.data() + frontier.size(), &is_higher)
            target = next_below(target, visit.pocket)


cdef void unmark(vector[Visit]* pile) noexcept nogil:
    cdef size_t index
    for index in range(pile.size()):
        pile[0][index].pocket.marked = False


cdef void lay_pile(World* world, int64_t level, size_t odd) noexcept nogil:
    """The first `odd` pockets take one quantum more."""
    cdef Visit visit
    cdef size_t index
    for index in range(world.scratch.visits.size()):
        visit = world.scratch.visits[index]
        visit.pocket.surface = level - visit.run + (index < odd)
        wake(world, visit.pocket)
