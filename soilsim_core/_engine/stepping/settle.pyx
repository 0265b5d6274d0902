"""Open a patch on the site, and close it once its soil has been displaced and has come to rest."""

from libc.stdint cimport uint64_t

from ..base.area cimport around, contains, grown, hull, is_empty, overlap
from ..base.assertions cimport ensure
from ..base.containers cimport vector
from ..data.patch cimport GROUND, LOWERED, RAISED, Patch, Pocket, i_of, j_of, top_at
from ..data.patch_layout cimport cover
from ..data.scratch cimport Place, WorkList, is_work_done
from ..data.world cimport wake
from ..data.write_back cimport write_ground, write_load
from ..soil.displace cimport displace_body_soil, displace_terrain
from ..soil.fall cimport land_spills
from ..soil.loosening cimport loosen_slid_fill
from ..soil.relax cimport relax
from .active_set cimport activate, activate_stirred

cdef enum:
    PARKING_RANGE = 32  # columns


cdef void open_site(World* world, Area needed, const Body* worker) noexcept nogil:
    """Soil is likely to move again where the body last moved it, and a patch that must grow costs more."""
    cover(world, needed if is_empty(overlap(needed, worker.worked)) else hull(needed, worker.worked))


cdef void settle_worked_site(World* world, Body* worker) noexcept nogil:
    """Like `settle_site`, but note the area for `open_site`. Older work is forgotten by degrees."""
    cdef Area changed = grown(settle_site(world), 2), before = worker.worked
    before = grown(before, -1 - max(before.end_i - before.i, before.end_j - before.j) // 128)
    worker.worked = changed if is_empty(overlap(changed, before)) else hull(changed, before)


cdef Area settle_site(World* world) noexcept nogil:
    """Return the area in which the ground has changed, less any to which a little soil has run on."""
    land_spills(world)
    if is_empty(world.scratch.patch.area):
        return world.scratch.patch.area
    cdef Area changed = settle_patch(world)
    while not world.scratch.parked.empty():
        take_up_parked(world)
        settle_patch(world)
    return changed


cdef Area settle_patch(World* world) noexcept nogil:
    """A patch around all the way that soil runs down a long slope would be vast, so such soil is parked."""
    while True:
        displace_body_soil(world)
        displace_terrain(world)
        if not relax(world, True):
            park(world, &world.scratch.raised)
            park(world, &world.scratch.lowered)
        if world.books.compacted:
            loosen_slid_fill(world)
        land_spills(world)
        if not world.scratch.raised.count:
            return close_site(world)


cdef void park(World* world, WorkList* work) noexcept nogil:
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* pocket
    for pocket in work.items.data()[:work.count]:
        pocket.flags &= ~(RAISED | LOWERED)
        world.scratch.parked.push_back(Place(i_of(patch, pocket), j_of(patch, pocket)))
    work.count = 0


cdef void take_up_parked(World* world) noexcept nogil:
    """Open a patch around the last column that was parked, and wake all that were parked there."""
    cdef vector[Place]* parked = &world.scratch.parked
    cdef Area area = around(parked.back().i, parked.back().j, PARKING_RANGE)
    cdef Pocket* pocket
    cdef Place place
    cdef size_t kept = 0
    cover(world, area)
    for place in parked.data()[:parked.size()]:
        if not contains(area, around(place.i, place.j, 0)):
            parked[0][kept], kept = place, kept + 1
            continue
        pocket = top_at(&world.scratch.patch, place.i, place.j)
        while pocket != NULL:
            if pocket.owner >= GROUND:
                wake(world, pocket)
            pocket = pocket.below
    parked.resize(kept)


cdef Area close_site(World* world) noexcept nogil:
    cdef Patch* patch = &world.scratch.patch
    cdef uint64_t revision = world.ground.revision
    cdef Area changed = write_ground(world)
    cdef Body* body
    ensure(is_work_done(world.scratch))
    for body in patch.bodies.data()[:patch.bodies.size()]:
        if write_load(patch, body):
            activate(world, body)
    if not is_empty(changed):
        activate_stirred(world, changed, revision)
    patch.area = Area(0, 0, 0, 0)
    world.scratch.are_contacts_stale = True
    return changed
