# Everything that a simulator holds, and the one way in which a stage hands soil to a pocket.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint64_t

from ..base.area cimport Area
from ..base.assertions cimport ensure
from ..base.containers cimport vector
from ..base.geometry cimport Box, Vec, box_around
from ..base.material cimport Material, Stratum
from ..base.relief cimport QUANTA
from ..base.slopes cimport Slopes
from .body cimport Body, Group, group_of
from .ground cimport Ground, Spoil
from .patch cimport LOWERED, RAISED, VOID, WOKEN, Pocket, is_overfull, point_over
from .scratch cimport Parcel, Scratch, WorkList
from .shape cimport Shape


cdef enum:
    FOOTPRINT_SLACK = 8  # cells by which a grounded body's footprint may lie outside its extent


cdef struct Extent:
    # A rectangle in plan, in cells.
    double x, y, half_x, half_y


cdef struct Books:
    # In cell areas times quanta.
    int64_t poured, left
    int64_t loosened, swollen  # the bank that has come loose, and the room that this has added
    int64_t compacted  # the room that pressing has taken out of the ground
    int64_t excess  # of the mass of all that has come loose, as in `Spoil`
    Spoil lost  # what `left` is made of
    # The parts of a quantum that rounding has held back, so that tiny amounts add up.
    double swell_remainder, pour_remainder


cdef struct Pool:
    # What the soil that has moved in the sub-step in hand is made of: as in `Spoil`, but all are sums.
    int64_t excess
    double as_bank, at_densest


cdef struct World:
    # Constant.
    Vec origin  # metres; the low corner of the site's first cell, at level 0
    double cell_size  # metres
    Slopes slopes
    Material material  # the top soil
    const Stratum* strata  # the soils under it; see strata.pxd
    int strata_count
    bint has_cohesive_soil, has_cohesionless_soil
    double most_compaction  # of any of its soils
    int64_t pressing_reach  # quanta under the surface to which pressing compacts soil

    # The state. No part of it points to another, so assigning it makes a copy.
    Ground ground
    vector[Body] bodies
    vector[Extent] extents  # around each body, or more; packed, so that a search for neighbours is quick
    vector[Spoil] loads  # what each body's is made of
    vector[int64_t] dug  # the bank of each stratum that has come loose
    Books books
    uint64_t random_state

    # For the call in hand.
    double time  # from 0 to 1 along the bodies' paths
    Scratch* scratch
    Pool pool
    vector[Area] unmixed  # with strata, where the ground has changed since the pool was shared out


cdef inline double quantum_volume(const World* world) noexcept nogil:
    """In m³."""
    return world.cell_size * world.cell_size * world.cell_size / QUANTA


cdef inline Group active_bodies(World* world) noexcept nogil:
    """Valid until another is activated."""
    return group_of(&world.scratch.active)


cdef inline Body* append_body(World* world, Shape* shape) noexcept nogil:
    world.bodies.resize(world.bodies.size() + 1)
    world.extents.resize(world.bodies.size())
    world.loads.resize(world.bodies.size())
    cdef Body* body = &world.bodies.back()
    body.index, body.shape = world.bodies.size() - 1, shape
    return body


cdef inline void note_extent(World* world, const Body* body) noexcept nogil:
    """After its frame has changed."""
    cdef Box box = box_around(&body.frame, &body.shape.box)
    if body.gear.outline.kind:  # it is no body's neighbour
        box.centre.x = INFINITY
    world.extents[body.index] = Extent(box.centre.x, box.centre.y, box.half.x, box.half.y)


cdef inline Extent extent_of(Area area) noexcept nogil:
    cdef double half_x = (area.end_i - area.i) / 2.0, half_y = (area.end_j - area.j) / 2.0
    return Extent(area.i + half_x, area.j + half_y, half_x, half_y)


cdef inline size_t next_within(World* world, Extent extent, double gap, size_t start) noexcept nogil:
    """The first body from `start` on whose extent is nearer than `gap` to this one, or else their number."""
    cdef const Extent* extents = world.extents.data()
    cdef size_t index, count = world.extents.size()
    for index in range(start, count):
        if fabs(extents[index].x - extent.x) - extents[index].half_x < extent.half_x + gap:
            if fabs(extents[index].y - extent.y) - extents[index].half_y < extent.half_y + gap:
                return index
    return count


cdef inline void enter(WorkList* work, Pocket* pocket, int flag) noexcept nogil:
    work.items[work.count] = pocket
    work.count += not pocket.flags & flag
    pocket.flags |= flag | WOKEN
    work.flags |= pocket.flags


cdef inline void wake_raised(World* world, Pocket* pocket) noexcept nogil:
    """Have `relax` see whether soil slides out of a pocket."""
    enter(&world.scratch.raised, pocket, RAISED)


cdef inline void wake_lowered(World* world, Pocket* pocket) noexcept nogil:
    """Have `relax` see whether soil slides into a pocket."""
    enter(&world.scratch.lowered, pocket, LOWERED)


cdef inline void wake(World* world, Pocket* pocket) noexcept nogil:
    wake_raised(world, pocket)
    wake_lowered(world, pocket)


cdef inline void spill(World* world, const Pocket* pocket, int64_t amount) noexcept nogil:
    """Set soil aside over a pocket's column, to land when all else is at rest."""
    world.scratch.spills.push_back(Parcel(point_over(&world.scratch.patch, pocket, 0), amount))


cdef inline void give(World* world, Pocket* pocket, int64_t amount) noexcept nogil:
    ensure(amount >= 0)
    if pocket.owner <= VOID:
        spill(world, pocket, amount)
        return
    pocket.surface += amount
    wake_raised(world, pocket)
    if is_overfull(pocket):
        world.scratch.overfull.push_back(pocket)
