"""Strain a body's contacts as it moves, and add up the force, torque and work of the soil on it.

The contacts are found when soil has moved. Between those times, a body's true motion strains them.
So the force follows the pose smoothly, though the soil moves a cell at a time.

A straight move strains them alike in one piece or in many. So while a body is alone and goes straight on,
they lag behind it, and a reading strains copies of them. Reading therefore changes no later result.
"""

from libc.math cimport fabs
from libc.stdint cimport uint32_t

from ..base.constants cimport LOOK_AHEAD
from ..base.geometry cimport Vec, cross, dot, level_length, minus, plus, rotate, times, transform
from ..data.contacts cimport Contact, Strip
from ..data.world cimport Extent, next_within
from .constants cimport STRAIGHT_ON
from .spring cimport advance_press, force_from
from .straining cimport advance_cut, difference, edge_height, move_of
from .wedge cimport measure_wedges


cdef bint goes_straight_on(const Body* body, const Frame* frame) noexcept nogil:
    """Would a move to the frame continue the way from `strained_frame`?"""
    cdef Frame so_far = difference(&body.frame, &body.strained_frame), onward = difference(frame, &body.frame)
    cdef double along = product(body, &so_far, &onward), square = product(body, &so_far, &so_far)
    if square < 1e-18:  # too short to have shown `set_off` which way it goes
        return False
    return along * fabs(along) >= STRAIGHT_ON * square * product(body, &onward, &onward)


cdef inline double product(const Body* body, const Frame* a, const Frame* b) noexcept nogil:
    """The dot product of two moves, in which turning counts by the body's reach."""
    cdef double turning = dot(a.x, b.x) + dot(a.y, b.y) + dot(a.z, b.z)
    return dot(a.origin, b.origin) + turning * body.shape.reach * body.shape.reach


cdef void set_off(World* world, Body* body) noexcept nogil:
    """On the first move from `strained_frame`, measure the wedges of the strips that advance.

    So straining never looks at the ground, which may have changed by the time that it catches up.
    """
    cdef Frame motion = difference(&body.frame, &body.strained_frame)
    cdef Strip* strip
    cdef Vec move
    cdef uint32_t advancing = 0
    cdef size_t index
    for index in range(body.contacts.strips.size()):
        strip = &body.contacts.strips[index]
        if strip.depth > 0 and not strip.is_measured:
            move = move_of(world, body, &motion, &strip.cut)
            if dot(move, strip.cut.normal) > 1e-6 * level_length(move):
                advancing |= <uint32_t>1 << index
    if advancing:
        measure_wedges(world, body, advancing)


cdef void catch_up(World* world, Body* body) noexcept nogil:
    if body.is_lagging:
        body.work += strain_contacts(world, body, NULL)
    body.strained_frame, body.is_lagging = body.frame, False


cdef inline double strain_contacts(World* world, Body* body, Reading* trial) noexcept nogil:
    """From `strained_frame` on, and return the work. With a trial, strain copies, and add them up in it."""
    cdef Frame motion = difference(&body.frame, &body.strained_frame)
    cdef double work = body.weight * transform(&motion, body.centre_of_load).z
    cdef Contact* press
    cdef Contact press_copy
    cdef Strip* strip
    cdef Strip strip_copy
    cdef Vec move
    cdef size_t index
    for index in range(body.contacts.strips.size()):
        strip = &body.contacts.strips[index]
        if strip.depth > 0:
            if trial != NULL:
                strip_copy, strip = strip[0], &strip_copy
            move = move_of(world, body, &motion, &strip.cut)
            work += advance_cut(&world.material, strip, move, edge_height(body, strip))
            if trial != NULL:
                add_contact(world, trial, body, body, &strip.cut)
    for index in range(body.contacts.pressing.size()):
        press = &body.contacts.presses[body.contacts.pressing[index]]
        if trial != NULL:
            press_copy, press = press[0], &press_copy
        work += advance_press(&world.material, press, move_of(world, body, &motion, press))
        if trial != NULL:
            add_contact(world, trial, body, body, press)
    return work * world.cell_size


cdef Reading read_body(World* world, Body* body) noexcept nogil:
    if body.is_lagging and body.is_read:
        return body.reading
    cdef Vec weight = Vec(0, 0, -body.weight)
    cdef Vec moment = cross(rotate(&body.frame, body.centre_of_load), weight)
    cdef Reading reading = Reading(weight, moment, body.work)
    if body.is_lagging:
        reading.work += strain_contacts(world, body, &reading)
    else:
        add_contacts(world, &reading, body)
    reading.torque = times(reading.torque, world.cell_size)
    body.reading, body.is_read = reading, True
    return reading


cdef void add_contacts(World* world, Reading* reading, Body* body) noexcept nogil:
    """Besides its own, it bears those of other bodies with its load."""
    cdef Body* other
    cdef Extent extent = world.extents[body.index]
    cdef size_t number = next_within(world, extent, LOOK_AHEAD, 0), index
    while number < world.bodies.size():
        other, number = &world.bodies[number], next_within(world, extent, LOOK_AHEAD, number + 1)
        for index in range(other.contacts.strips.size()):
            add_contact(world, reading, body, other, &other.contacts.strips[index].cut)
        for index in range(other.contacts.pressing.size()):
            add_contact(world, reading, body, other, &other.contacts.presses[other.contacts.pressing[index]])


cdef inline void add_contact(
    World* world, Reading* reading, const Body* body, const Body* other, const Contact* contact
) noexcept nogil:
    if not (contact.at_rest or contact.squeeze > 0) or (other != body and contact.owner != body.index):
        return
    cdef Vec force = times(force_from(&world.material, contact), 1 if other == body else -1)
    cdef Vec arm = minus(transform(&other.frame, contact.point), body.frame.origin)
    reading.force, reading.torque = plus(reading.force, force), plus(reading.torque, cross(arm, force))
