"""After soil has moved, weigh each body's load, and find its contacts and their limits."""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.geometry cimport Vec, minus, plus, times, unrotate
from ..base.relief cimport QUANTA
from ..data.body cimport Group, load_of
from ..data.contacts cimport STRIPS, Strip
from ..data.footprint cimport Footprint, Stack, soil_on, stacks_in_row
from ..data.world cimport active_bodies
from .bearing cimport find_presses
from .edges cimport find_edges
from .wedge cimport measure_wedge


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
    world.scratch.are_contacts_stale = False


cdef void find_contacts(World* world, Body* body) noexcept nogil:
    cdef Strip* strip
    cdef int index
    ensure(body.grounded)
    make_contacts(body)
    find_edges(world, body)
    for index in range(STRIPS):
        strip = &body.contacts.strips[index]
        if strip.cut.squeeze > 0:
            measure_wedge(world, body, strip)
    find_presses(world, body)


cdef void make_contacts(Body* body) noexcept nogil:
    body.contacts.strips.resize(STRIPS)
    body.contacts.presses.resize(STRIPS + body.shape.pads.size())


cdef void clear_contacts(Body* body) noexcept nogil:
    body.contacts.heading = Vec(0, 0, 0)
    body.contacts.strips.clear()
    body.contacts.presses.clear()
    body.contacts.pressing.clear()


cdef void weigh_load(World* world, Body* body) noexcept nogil:
    cdef Footprint* load = load_of(body)
    cdef int64_t total = 0, along_i = 0, along_j = 0, in_row
    cdef double upwards = 0
    cdef Stack stack
    cdef Vec centre
    cdef int row, first_j = load.j
    for row in range(load.ni):
        stack, in_row = stacks_in_row(load, load.i + row, first_j, first_j + load.nj), 0
        while stack.first != stack.end:
            if soil_on(stack.first):
                in_row += soil_on(stack.first)
                along_j += soil_on(stack.first) * (stack.first.j - first_j)
                upwards += <double>soil_on(stack.first) * (stack.first.floor + stack.first.surface)
            stack.first += 1
        total, along_i = total + in_row, along_i + row * in_row
    body.weighed = total
    body.weight, body.centre_of_load = total * world.material.loose.weight / QUANTA, Vec(0, 0, 0)
    if total:
        centre = times(Vec(along_i, along_j, upwards / (2 * QUANTA)), 1.0 / total)
        centre = plus(centre, Vec(load.i + 0.5, load.j + 0.5, 0))
        body.centre_of_load = unrotate(&load.frame, minus(centre, load.frame.origin))
