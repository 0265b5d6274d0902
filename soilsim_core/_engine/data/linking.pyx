"""Put the bodies' layers of steel into the patch, each as a pocket in its column."""

from libc.stdint cimport int32_t

from ..base.area cimport Area, grown, overlap
from .body cimport NONE, Body
from .footprint cimport Footprint, Layer, Stack, area_of, stacks_in_row
from .patch cimport BY_STEEL, MOVING, ON_RIM, OVERHUNG, Patch, Pocket, flag_around, room, row_at, top_at

cdef enum:
    HEMMED_IN = OVERHUNG | BY_STEEL


cdef void link_bodies(Patch* patch) noexcept nogil:
    cdef Pocket* spare = patch.tops + (patch.area.end_i - patch.area.i + 1) * <Py_ssize_t>patch.stride + 1
    cdef Body** bodies = patch.bodies.data()
    cdef size_t index, other
    for index in range(patch.bodies.size()):
        spare = link_body(patch, bodies[index], spare)
    for index in range(patch.bodies.size()):
        for other in range(index):
            mark_crowded(patch, &bodies[index].footprint, &bodies[other].footprint)


cdef inline Pocket* link_body(const Patch* patch, Body* body, Pocket* spare) noexcept nogil:
    """Return the next spare pocket."""
    cdef Area area = overlap(patch.area, area_of(&body.footprint))
    cdef Pocket* row
    cdef Stack stack
    cdef int i, owner = body.index, flags = 0 if body.move.change == NONE else MOVING
    for i in range(area.i, area.end_i):
        row, stack = row_at(patch, i), stacks_in_row(&body.footprint, i, area.j, area.end_j)
        while stack.first != stack.end:
            link(patch, &row[stack.first.j], stack.first, owner, flags, spare)
            stack.first += 1
            spare += 1
    return spare


cdef void mark_crowded(const Patch* patch, const Footprint* a, const Footprint* b) noexcept nogil:
    """Where two bodies meet, neither one's layers can tell what overhangs them."""
    cdef Area area = overlap(patch.area, overlap(grown(area_of(a), 1), grown(area_of(b), 1)))
    cdef int i, j
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            top_at(patch, i, j).flags |= HEMMED_IN


cdef inline void link(
    const Patch* patch, Pocket* top, const Layer* layer, int owner, int flags, Pocket* spare
) noexcept nogil:
    """The new pocket takes the place of the one under it, which moves to `spare`."""
    cdef Pocket* pocket = top
    while pocket.top > layer.top:
        pocket = pocket.below
    spare[0] = pocket[0]
    spare.flags = pocket.flags | HEMMED_IN
    pocket.flags = flags | pocket.flags & ON_RIM | HEMMED_IN * (layer.is_overhung | (pocket != top))
    pocket.surface, pocket.floor = layer.surface, layer.floor
    pocket.top, pocket.bottom = layer.top, layer.bottom
    pocket.owner, pocket.below = owner, spare
    spare.ceiling = layer.bottom
    if pocket != top or layer.bottom <= spare.top:  # among another body's steel
        set_ceilings(top)
    if layer.is_at_edge:
        flag_around(patch, top, BY_STEEL | OVERHUNG * (room(spare) > 0))


cdef inline void set_ceilings(Pocket* top) noexcept nogil:
    """Where two bodies' steel overlaps, the lower pocket has no room."""
    cdef Pocket* pocket = top.below
    cdef int32_t ceiling = top.bottom
    while pocket != NULL:
        pocket.ceiling = ceiling if ceiling > pocket.top else pocket.floor
        ceiling = min(ceiling, pocket.bottom)
        pocket = pocket.below
