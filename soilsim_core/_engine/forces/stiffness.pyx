"""Find how the wrench on a body changes as it moves, by nudging a copy of each of its contacts.

A contact that yields or slips is soft onwards and stiff backwards. So each is nudged from a point a little
further along the way that it last went or, if it stood still, a little way back. A cut that just touches the
soil resists one way only, and counts by half.
"""

from libc.math cimport fabs
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from ..base.constants cimport LOOK_AHEAD, NEIGHBOURHOOD
from ..base.geometry cimport Frame, Vec, cross, dot, length, minus, plus, rotate, times, transform
from ..data.contacts cimport STRIPS, Contact, Strip
from ..data.scratch cimport Scratch
from ..data.world cimport Extent, next_within
from .constants cimport HARDENING
from .spring cimport advance_press, force_from
from .straining cimport advance_cut, difference, edge_height, move_of
from .wedge cimport measure_wedges

cdef double ONWARDS = 1e-4  # of `Material.give`, but never so far that a contact lets go
cdef double NUDGE = 1e-3  # of that


cdef struct Tangent:
    # Of the force on the steel at one contact.
    Vec force
    Frame per_move  # for a cell along each axis
    Vec per_rise  # of a cut's edge


cdef void find_stiffness(World* world, Body* body, double* matrix) noexcept nogil:
    """Add to a matrix of 6 rows, in SI units. The body bears the others' contacts with its load too."""
    cdef Tangent weight = Tangent(Vec(0, 0, -body.weight), difference(&body.frame, &body.frame), Vec(0, 0, 0))
    cdef Extent extent = world.extents[body.index]
    cdef size_t number = next_within(world, extent, LOOK_AHEAD, 0)
    add_tangent(world, matrix, body, body, &weight, body.centre_of_load, body.centre_of_load)
    while number < world.bodies.size():
        add_contacts(world, matrix, body, &world.bodies[number])
        number = next_within(world, extent, LOOK_AHEAD, number + 1)


cdef void add_contacts(World* world, double* matrix, Body* body, Body* other) noexcept nogil:
    cdef Frame lag = difference(&other.frame, &other.strained_frame)
    cdef Tangent tangent
    cdef Vec way
    cdef double margin
    cdef Strip strip
    cdef Contact press
    cdef uint32_t touching = 0
    cdef size_t index, number
    for index in range(other.contacts.strips.size()):
        strip = other.contacts.strips[index]
        if strip.depth > 0 and (other == body or strip.cut.owner == body.index):
            if other.is_lagging:
                way = move_of(world, other, &lag, &strip.cut)
                advance_cut(&world.material, &strip, way, edge_height(other, &strip))
            way = way_on(world, other, &strip.cut, 1)
            margin = 10 * NUDGE * short_way(world, &strip.cut)
            if fabs(strip.cut.squeeze + dot(way, strip.cut.normal)) < margin:
                touching |= <uint32_t>1 << index
                way = minus(way, times(strip.cut.normal, 2 * margin))
            tangent = cut_tangent(world, other, &strip, way)
            if other.is_lagging and not touching >> index & 1:
                follow_cut_on(world, other, &other.contacts.strips[index], &lag, &tangent)
            add_tangent(world, matrix, body, other, &tangent, strip.cut.point, strip.edge)
    if touching and other == body:
        add_touching(world, matrix, body, touching)
    for index in range(other.contacts.pressing.size()):
        number = other.contacts.pressing[index]
        press = other.contacts.presses[number]
        if other == body or press.owner == body.index:
            if other.is_lagging:
                advance_press(&world.material, &press, move_of(world, other, &lag, &press))
            if press.squeeze > 0:
                tangent = press_tangent(world, other, &press)
                if other.is_lagging:
                    follow_press_on(world, other, &other.contacts.presses[number], &lag, &tangent)
                add_tangent(world, matrix, body, other, &tangent, press.point, press.point)


cdef void add_touching(World* world, double* matrix, Body* body, uint32_t touching) noexcept nogil:
    """Their wedges are measured as a step would measure them, and then forgotten."""
    cdef Strip* strips = body.contacts.strips.data()
    cdef Strip kept[STRIPS]
    cdef Scratch scratch
    cdef Scratch* in_use = world.scratch
    cdef Extent extent = world.extents[body.index]
    cdef size_t number = next_within(world, extent, NEIGHBOURHOOD, 0)
    cdef uint32_t unmeasured = 0
    cdef Tangent tangent
    cdef Contact* cut
    cdef Vec push
    cdef int index
    while number < world.bodies.size():
        scratch.active.push_back(&world.bodies[number])
        number = next_within(world, extent, NEIGHBOURHOOD, number + 1)
    for index in range(STRIPS):
        unmeasured |= <uint32_t>(not strips[index].is_measured) << index
    memcpy(kept, strips, sizeof(kept))
    world.scratch = &scratch
    measure_wedges(world, body, touching & unmeasured)
    world.scratch = in_use
    for index in range(STRIPS):
        cut = &strips[index].cut
        if touching >> index & 1 and (kept[index].is_measured or cut.squeeze >= kept[index].cut.squeeze):
            push = times(cut.normal, -cut.limit / world.material.give / 2)
            tangent.force = tangent.per_rise = Vec(0, 0, 0)
            tangent.per_move = Frame(
                times(push, cut.normal.x), times(push, cut.normal.y), times(push, cut.normal.z), push
            )
            add_tangent(world, matrix, body, body, &tangent, cut.point, cut.point)
    memcpy(strips, kept, sizeof(kept))


cdef inline Vec onward(World* world, Body* body, const Contact* contact) noexcept nogil:
    """A little further the way that it last went, or zero if it stood still."""
    cdef Frame motion = difference(&body.frame, &body.last_frame)
    cdef Vec way = move_of(world, body, &motion, contact)
    return times(way, short_way(world, contact) / length(way) if length(way) > 1e-9 else 0)


cdef inline double short_way(World* world, const Contact* contact) noexcept nogil:
    cdef double most = ONWARDS * world.material.give
    return min(most, contact.squeeze / HARDENING / 4) if contact.squeeze > 1e-9 else most


cdef inline Vec way_on(World* world, Body* body, const Contact* contact, double hardening) noexcept nogil:
    cdef Vec way = onward(world, body, contact)
    if not dot(way, way):  # the shear eases the faster, so that it holds
        way = minus(times(contact.normal, -max(contact.squeeze, 0) / hardening), times(contact.shear, 2))
    return times(way, short_way(world, contact) / max(length(way), 1e-300))


cdef inline Tangent cut_tangent(World* world, Body* body, const Strip* strip, Vec way) noexcept nogil:
    cdef double nudge = NUDGE * short_way(world, &strip.cut), height = edge_height(body, strip) + way.z
    cdef Vec forces[5]
    cdef Strip copy
    cdef int trial
    for trial in range(5):
        copy = strip[0]
        advance_cut(&world.material, &copy, plus(way, axis(trial, nudge)), height + nudge * (trial == 4))
        forces[trial] = force_from(&world.material, &copy.cut)
    return tangent_of(forces, nudge)


cdef inline Tangent press_tangent(World* world, Body* body, const Contact* press) noexcept nogil:
    cdef Vec way = way_on(world, body, press, HARDENING)
    cdef double nudge = NUDGE * short_way(world, press)
    cdef Vec forces[5]
    cdef Contact copy
    cdef int trial
    for trial in range(4):
        copy = press[0]
        advance_press(&world.material, &copy, plus(way, axis(trial, nudge)))
        forces[trial] = force_from(&world.material, &copy)
    forces[4] = forces[3]
    return tangent_of(forces, nudge)


cdef inline void follow_cut_on(
    World* world, Body* body, const Strip* strip, const Frame* lag, Tangent* tangent
) noexcept nogil:
    """Straight on, a lagging contact is strained by one longer move, and not by a second."""
    cdef Vec move = move_of(world, body, lag, &strip.cut), way = onward(world, body, &strip.cut)
    cdef double height = edge_height(body, strip) + way.z
    cdef Vec forces[2]
    cdef Strip copy
    cdef int trial
    for trial in range(2):
        copy = strip[0]
        advance_cut(&world.material, &copy, plus(move, times(way, trial + 1)), height)
        forces[trial] = force_from(&world.material, &copy.cut)
    set_along(tangent, way, minus(forces[1], forces[0]))


cdef inline void follow_press_on(
    World* world, Body* body, const Contact* press, const Frame* lag, Tangent* tangent
) noexcept nogil:
    cdef Vec move = move_of(world, body, lag, press), way = onward(world, body, press)
    cdef Vec forces[2]
    cdef Contact copy
    cdef int trial
    for trial in range(2):
        copy = press[0]
        advance_press(&world.material, &copy, plus(move, times(way, trial + 1)))
        forces[trial] = force_from(&world.material, &copy)
    set_along(tangent, way, minus(forces[1], forces[0]))


cdef inline void set_along(Tangent* tangent, Vec way, Vec change) noexcept nogil:
    """Make it give this change for this move, and leave it as it is at right angles to that."""
    if not dot(way, way):
        return
    cdef Vec error = times(minus(change, rotate(&tangent.per_move, way)), 1 / dot(way, way))
    tangent.per_move.x = plus(tangent.per_move.x, times(error, way.x))
    tangent.per_move.y = plus(tangent.per_move.y, times(error, way.y))
    tangent.per_move.z = plus(tangent.per_move.z, times(error, way.z))


cdef inline Vec axis(int number, double size) noexcept nogil:
    """Zero, unless the number is 0, 1 or 2."""
    return Vec(size * (number == 0), size * (number == 1), size * (number == 2))


cdef inline Tangent tangent_of(Vec* forces, double nudge) noexcept nogil:
    """From the forces after a nudge along each axis, after none, and after a rise."""
    cdef Vec force = forces[3]
    cdef int trial
    for trial in range(5):
        forces[trial] = times(minus(forces[trial], force), 1 / nudge)
    return Tangent(force, Frame(forces[0], forces[1], forces[2], forces[3]), forces[4])


cdef inline void add_tangent(
    World* world, double* matrix, const Body* body, const Body* other, const Tangent* tangent, Vec point,
    Vec edge,
) noexcept nogil:
    """Of a contact of `other`, in whose frame the points are. If that is another body, they stay put."""
    cdef Vec arm = minus(transform(&other.frame, point), body.frame.origin)
    cdef Vec edge_arm = minus(transform(&other.frame, edge), body.frame.origin)
    cdef Vec shift, turn, move, force, torque
    cdef int column, row
    for column in range(6):
        shift, turn = axis(column, 1 / world.cell_size), axis(column - 3, 1)
        move = plus(shift, cross(turn, arm))
        force = rotate(&tangent.per_move, move)
        force = plus(force, times(tangent.per_rise, shift.z + cross(turn, edge_arm).z))
        torque = plus(cross(arm, force), cross(minus(move, shift) if other == body else shift, tangent.force))
        for row in range(3):
            matrix[6 * row + column] -= dot(force, axis(row, 1))
            matrix[6 * (row + 3) + column] -= dot(torque, axis(row, world.cell_size))
