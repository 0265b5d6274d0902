"""Open a patch on the site, and close it once its soil has been displaced and has come to rest."""

from libc.stdint cimport uint64_t

from ..base.area cimport grown, hull, is_empty, overlap
from ..base.assertions cimport ensure
from ..data.patch cimport Patch
from ..data.patch_layout cimport cover
from ..data.scratch cimport is_work_done
from ..data.write_back cimport write_ground, write_load
from ..soil.displace cimport displace_body_soil, displace_terrain
from ..soil.fall cimport land_spills
from ..soil.relax cimport relax
from .active_set cimport activate, activate_stirred


cdef void open_site(World* world, Area needed, const Body* worker) noexcept nogil:
    """Soil is likely to move again where the body last moved it, and a patch that must grow costs more."""
    cover(world, needed if is_empty(overlap(needed, worker.worked)) else hull(needed, worker.worked))


cdef void settle_worked_site(World* world, Body* worker) noexcept nogil:
    """Like `settle_site`, but note the area for `open_site`. Older work is forgotten by degrees."""
    cdef Area changed = grown(settle_site(world), 2), before = worker.worked
    before = grown(before, -1 - max(before.end_i - before.i, before.end_j - before.j) // 128)
    worker.worked = changed if is_empty(overlap(changed, before)) else hull(changed, before)


cdef Area settle_site(World* world) noexcept nogil:
    """Return the area in which the ground has changed."""
    land_spills(world)
    if is_empty(world.scratch.patch.area):
        return world.scratch.patch.area
    while True:
        displace_body_soil(world)
        displace_terrain(world)
        relax(world)
        land_spills(world)
        if not world.scratch.raised.count:
            return close_site(world)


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
