"""After soil has moved, weigh each body's load, and find its contacts and their limits."""

from libc.stdint cimport uint32_t

from ..base.assertions cimport ensure
from ..base.geometry cimport Vec
from ..data.body cimport Group
from ..data.contacts cimport STRIPS
from ..data.world cimport active_bodies
from .bearing cimport find_presses
from .edges cimport find_edges
from .leaning cimport lean_on
from .wedge cimport measure_wedges
from .weight cimport weigh_load


cdef void update_contacts(World* world) noexcept nogil:
    cdef Group active = active_bodies(world)
    cdef Body* body
    if not world.scratch.are_contacts_stale:
        return
    for body in active.bodies[:active.count]:
        if body.grounded:
            ensure(not body.is_lagging)
            weigh_load(world, body)
            find_contacts(world, body)
    for body in active.bodies[:active.count]:
        if body.grounded:
            lean_on(world, body)
    world.scratch.are_contacts_stale = False


cdef void find_contacts(World* world, Body* body) noexcept nogil:
    cdef uint32_t squeezed = 0
    cdef int index
    ensure(body.grounded)
    make_contacts(body)
    find_edges(world, body)
    for index in range(STRIPS):
        squeezed |= <uint32_t>(body.contacts.strips[index].cut.squeeze > 0) << index
    measure_wedges(world, body, squeezed)
    find_presses(world, body)


cdef void make_contacts(Body* body) noexcept nogil:
    body.contacts.strips.resize(STRIPS)
    body.contacts.presses.resize(STRIPS + body.shape.pads.size())


cdef void clear_contacts(Body* body) noexcept nogil:
    body.contacts.heading = body.contacts.placed.x = Vec(0, 0, 0)
    body.contacts.strips.clear()
    body.contacts.presses.clear()
    body.contacts.pressing.clear()
