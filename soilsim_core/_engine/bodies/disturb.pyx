"""Find the soil that a body's move on the site affects, so that the later stages look at no other."""

from libc.stdint cimport int32_t

from ..base.area cimport Area, grown, overlap
from ..base.constants cimport PRESSING_GAP
from ..data.footprint cimport Stack, are_near, area_of, stacks_in_row
from ..data.patch cimport (
    WAS_UNDER_STEEL, Patch, Pocket, depth, is_moving, is_overfull, pocket_under, room, row_at,
)
from ..data.world cimport wake_lowered, wake_raised


cdef void mark_pressed(World* world, const Move* move) noexcept nogil:
    """Flag the soil that moving steel was close over, and wake the pockets in which it has left room."""
    cdef Area area = area_of(move.before)
    cdef int32_t rise = move.rise
    cdef Pocket* row
    cdef Stack stack
    cdef int i
    for i in range(area.i, area.end_i):
        row = row_at(&world.scratch.patch, i - move.di) - move.dj
        stack = stacks_in_row(move.before, i, area.j, area.end_j)
        while stack.first != stack.end:
            mark_under(world, &row[stack.first.j], stack.first.bottom - rise, stack.first.top - rise)
            stack.first += 1


cdef inline void mark_under(World* world, Pocket* pocket, int32_t bottom, int32_t top) noexcept nogil:
    while pocket != NULL:
        if not is_moving(pocket) and pocket.surface + PRESSING_GAP > bottom and pocket.top <= top:
            pocket.flags |= WAS_UNDER_STEEL
            if max(pocket.surface, pocket.top) >= bottom and room(pocket) > 0:
                wake_lowered(world, pocket)
        pocket = pocket.below


cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil:
    """List the soil that the body's move has left inside steel, or free to slide.

    Unless `is_reshaped`, the body and its load have only shifted together, and lie as they did.
    The patch must cover three columns around it.
    """
    cdef Patch* patch = &world.scratch.patch
    cdef Area area = area_of(&body.footprint)
    cdef bint is_crowded = False
    cdef Body* other
    for other in patch.bodies.data()[:patch.bodies.size()]:
        if other != body and are_near(&body.footprint, &other.footprint):
            disturb_layers(world, other, overlap(grown(area, 3), area_of(&other.footprint)), True, True)
            is_crowded = True
    if body.grounded:
        disturb_layers(world, body, area, is_reshaped, is_crowded)


cdef void disturb_layers(
    World* world, Body* body, Area area, bint is_reshaped, bint is_crowded
) noexcept nogil:
    cdef Pocket* pocket
    cdef Stack stack
    cdef Pocket* row
    cdef bint is_exposed
    cdef int i, owner = body.index
    for i in range(area.i, area.end_i):
        row, stack = row_at(&world.scratch.patch, i), stacks_in_row(&body.footprint, i, area.j, area.end_j)
        while stack.first != stack.end:
            pocket = pocket_under(&row[stack.first.j], owner, stack.first)
            is_exposed = is_crowded | stack.first.is_at_edge | stack.first.is_overhung
            if is_exposed:
                wake_lowered(world, pocket)
            if (is_exposed or is_reshaped) and depth(pocket) > 0:
                wake_raised(world, pocket)
            if is_overfull(pocket):
                world.scratch.overfull.push_back(pocket)
            if pocket.below.below == NULL and is_overfull(pocket.below):
                world.scratch.overfull.push_back(pocket.below)
            stack.first += 1
