"""Update each body's contacts, and add up the force, torque and work of the soil on it.

After soil has moved, `update_contacts` finds each contact and its limit. Between those times, a body's true
motion strains them. So the force follows the pose smoothly, though the soil moves a cell at a time.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport LOOK_AHEAD, WIDEST_GAP
from ..base.geometry cimport (
    Frame, cross, dot, length, minus, motion_between, plus, rotate, times, transform, unrotate, upward,
)
from ..base.relief cimport QUANTA
from ..data.body cimport Group, load_of
from ..data.contacts cimport STRIPS, Contact, Strip
from ..data.footprint cimport Footprint, Layer, soil_on
from ..data.world cimport Extent, active_bodies, next_within
from .bearing cimport find_presses
from .edges cimport find_edges
from .spring cimport aim, along_wall, force_from, lesser_advance, release, strain
from .wedge cimport measure_wedge


cdef void update_contacts(World* world) noexcept nogil:
    cdef Group active = active_bodies(world)
    cdef Body* body
    for body in active.bodies[:active.count if world.scratch.are_contacts_stale else 0]:
        if body.grounded:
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
    cdef int64_t total = 0
    cdef Vec moment = Vec(0, 0, 0), centre
    cdef Layer* layer
    cdef size_t index
    for index in range(load.layers.size()):
        layer = &load.layers[index]
        if soil_on(layer):
            total += soil_on(layer)
            centre = Vec(layer.i, layer.j, layer.floor + layer.surface)
            moment = plus(moment, times(centre, soil_on(layer)))
    body.weighed = total
    body.weight, body.centre_of_load = total * world.material.loose.weight / QUANTA, Vec(0, 0, 0)
    if total:
        centre = Vec(moment.x / total + 0.5, moment.y / total + 0.5, moment.z / total / (2 * QUANTA))
        body.centre_of_load = unrotate(&load.frame, minus(centre, load.frame.origin))


cdef void work_against_soil(World* world, Body* body) noexcept nogil:
    """Over the way from `last_frame` to `frame`."""
    cdef Frame motion = Frame(
        minus(body.frame.x, body.last_frame.x), minus(body.frame.y, body.last_frame.y),
        minus(body.frame.z, body.last_frame.z), minus(body.frame.origin, body.last_frame.origin),
    )
    cdef double work = body.weight * transform(&motion, body.centre_of_load).z
    cdef Contact* press
    cdef Strip* strip
    cdef Vec move
    cdef size_t index
    for index in range(body.contacts.strips.size()):
        strip = &body.contacts.strips[index]
        if strip.depth > 0:
            work += advance_cut(world, body, strip, move_of(world, body, &motion, &strip.cut))
    for index in range(body.contacts.pressing.size()):
        press = &body.contacts.presses[body.contacts.pressing[index]]
        move = move_of(world, body, &motion, press)
        work += strain(&world.material, press, move, lesser_advance(press, move))
    body.work += work * world.cell_size


cdef inline Vec move_of(World* world, Body* body, const Frame* motion, const Contact* contact) noexcept nogil:
    """Against the soil, which may be riding on another body."""
    cdef Vec move = transform(motion, contact.point), point
    cdef Frame undo
    if contact.owner < 0:
        return move
    undo = motion_between(&world.bodies[contact.owner].frame, &world.bodies[contact.owner].last_frame)
    point = transform(&body.frame, contact.point)
    return minus(move, minus(point, transform(&undo, point)))


cdef inline double advance_cut(World* world, Body* body, Strip* strip, Vec move) noexcept nogil:
    cdef Contact* cut = &strip.cut
    cdef double trial = cut.squeeze + dot(move, cut.normal), failure = 2 * trial / world.material.give - 1
    if trial > 1e-9 and not strip.is_measured:
        measure_wedge(world, body, strip)
    if failure > strip.failure < 1:
        strip.failure = min(failure, 1)
        aim(strip)
    cdef double work = 0
    if cut.limit or cut.at_rest:
        work = strain(&world.material, cut, move, dot(move, cut.normal))
    if cut.squeeze < 0:  # a gap is only where it was made
        cut.squeeze = min(max(cut.squeeze, -WIDEST_GAP) + length(along_wall(cut, move)), 0)
    if move.z > 0:
        ease_rising_cut(strip, strip.level - dot(upward(&body.frame), strip.edge) - body.frame.origin.z)
    return work


cdef inline void ease_rising_cut(Strip* strip, double left) noexcept nogil:
    """A rising edge is out of the soil when it reaches the surface, and not only at its next sub-step."""
    if left <= 0:
        strip.depth = strip.failure = 0
        release(&strip.cut)
    elif left < strip.depth:
        strip.cut.limit *= left / strip.depth
        strip.cut.at_rest *= left / strip.depth
        strip.depth = left


cdef Wrench wrench_on(World* world, Body* body) noexcept nogil:
    """Besides its own contacts, it bears those of other bodies with its load."""
    cdef Vec weight = Vec(0, 0, -body.weight)
    cdef Wrench wrench = Wrench(weight, cross(rotate(&body.frame, body.centre_of_load), weight))
    cdef Body* other
    cdef Extent extent = world.extents[body.index]
    cdef size_t number = next_within(world, extent, LOOK_AHEAD, 0), index
    while number < world.bodies.size():
        other, number = &world.bodies[number], next_within(world, extent, LOOK_AHEAD, number + 1)
        for index in range(other.contacts.strips.size()):
            add_contact(world, &wrench, body, other, &other.contacts.strips[index].cut)
        for index in range(other.contacts.pressing.size()):
            add_contact(world, &wrench, body, other, &other.contacts.presses[other.contacts.pressing[index]])
    wrench.torque = times(wrench.torque, world.cell_size)
    return wrench


cdef inline void add_contact(
    World* world, Wrench* wrench, const Body* body, const Body* other, const Contact* contact
) noexcept nogil:
    if not (contact.at_rest or contact.squeeze > 0) or (other != body and contact.owner != body.index):
        return
    cdef Vec force = times(force_from(&world.material, contact), 1 if other == body else -1)
    cdef Vec arm = minus(transform(&other.frame, contact.point), body.frame.origin)
    wrench.force, wrench.torque = plus(wrench.force, force), plus(wrench.torque, cross(arm, force))
