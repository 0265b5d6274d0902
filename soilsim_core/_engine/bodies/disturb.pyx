"""Find the soil that a body's move on the site affects, so that the later stages look at no other."""

from ..base.area cimport Area, grown, overlap
from ..base.constants cimport PRESSING_GAP
from ..data.footprint cimport Layer, Stack, are_near, area_of, stacks_in_row
from ..data.patch cimport WAS_UNDER_STEEL, Patch, Pocket, depth, is_overfull, pocket_on, room, top_at
from ..data.scratch cimport Underside
from ..data.world cimport is_moving, wake_lowered, wake_raised


cdef void note_undersides(World* world, Body* body) noexcept nogil:
    """Before it moves, for `mark_pressed`."""
    cdef Layer* layer
    cdef size_t index
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        world.scratch.undersides.push_back(Underside(layer.i, layer.j, layer.bottom, layer.top))


cdef void mark_pressed(World* world) noexcept nogil:
    """Flag the soil that moving steel was close over, and wake the pockets in which it has left room."""
    cdef const Patch* patch = &world.scratch.patch
    cdef Underside steel
    cdef Pocket* under
    cdef size_t index
    for index in range(world.scratch.undersides.size()):
        steel = world.scratch.undersides[index]
        under = top_at(patch, steel.i, steel.j)
        while under != NULL:
            if not is_moving(world, under) and under.top <= steel.top and under.surface + PRESSING_GAP > steel.bottom:
                under.flags |= WAS_UNDER_STEEL
                if max(under.surface, under.top) >= steel.bottom and room(under) > 0:
                    wake_lowered(world, under)
            under = under.below
    world.scratch.undersides.clear()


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


cdef void disturb_layers(World* world, Body* body, Area area, bint is_reshaped, bint is_crowded) noexcept nogil:
    cdef Pocket* pocket
    cdef Stack stack
    cdef bint is_exposed
    cdef int i
    for i in range(area.i, area.end_i):
        stack = stacks_in_row(&body.footprint, i, area.j, area.end_j)
        while stack.first != stack.end:
            pocket = pocket_on(&world.scratch.patch, body, stack.first)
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
