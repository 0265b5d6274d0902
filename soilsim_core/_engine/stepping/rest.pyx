"""Finish a change to the world: bring every load to rest, and put every body on the right lattice."""

from ..base.assertions cimport ensure
from ..base.constants cimport JOINING_GAP
from ..base.containers cimport vector
from ..bodies.clearance cimport clearance
from ..bodies.load_cache cimport must_restore_load
from ..data.body cimport Body, Group, group_of, payload
from ..data.scratch cimport is_work_done
from ..data.world cimport active_bodies
from ..forces.contacts cimport update_contacts
from .active_set cimport activate_neighbours
from .airborne cimport settle_in_air
from .burial cimport must_wake
from .grounded cimport join_site, restore_load
from .mixing cimport mix_spoil


cdef void come_to_rest(World* world) noexcept nogil:
    cdef bint again = True
    cdef size_t index
    while again:
        activate_neighbours(world)
        again = wake_bodies(world)
        activate_neighbours(world)
        for index in range(world.scratch.active.size()):
            again |= settle_body(world, world.scratch.active[index])
    ensure(is_work_done(world.scratch))
    if world.strata_count:
        mix_spoil(world)
    update_contacts(world)


cdef inline bint settle_body(World* world, Body* body) noexcept nogil:
    """Settle a load that is off the site's lattice, or move it there. Return whether anything changed."""
    if body.is_dormant:
        return False
    if body.unsettled:
        settle_in_air(world, body)
        return True
    if must_restore_load(world, body):
        restore_load(world, body)
        return True
    if body.grounded:
        return False
    body.free_travel = clearance(world, body, JOINING_GAP)
    if body.free_travel:
        return False
    join_site(world, Group(&body, 1), True)
    return True


cdef bint wake_bodies(World* world) noexcept nogil:
    """Put on the site's lattice, all at once, the dormant bodies that must wake. Return whether any did."""
    cdef vector[Body*] woken
    cdef bint again = True
    cdef Body* body
    cdef Group active = active_bodies(world)
    while again:
        again = False
        for body in active.bodies[:active.count]:
            if body.is_dormant and not body.needs_substep and must_wake(world, body):
                body.needs_substep = again = True
    for body in active.bodies[:active.count]:
        if body.is_dormant and body.needs_substep:
            body.overburden = -payload(body)
            woken.push_back(body)
    if woken.empty():
        return False
    join_site(world, group_of(&woken), False)
    for body in woken.data()[:woken.size()]:
        body.overburden = max(body.overburden + payload(body), 0)
        body.is_dormant = body.needs_substep = False
    return True
