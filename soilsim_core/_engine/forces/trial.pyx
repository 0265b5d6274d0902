"""Find the wrench that a body would bear after a trial motion, by straining copies of its contacts.

An implicit integrator asks this several times a step. Each contact takes the side of its kinks that the
motion leads to, and gives the slope there in closed form. That only guides the search, so it may be rough.
"""

from libc.math cimport fabs
from libc.string cimport memset

from ..base.constants cimport LOOK_AHEAD
from ..base.geometry cimport cross, dot, length, minus, plus, rotate, times, transform
from ..base.material cimport Material
from ..data.body cimport Body
from ..data.contacts cimport Contact, Strip
from ..data.world cimport Extent, next_within
from .constants cimport HARDENING
from .spring cimport advance_press, along_wall, force_from, grip_of, shedding
from .straining cimport advance_cut, edge_height


cdef struct Touch:
    # One contact's part in a trial.
    Vec arm  # metres, from the origin of the body on trial
    Vec move  # cells
    double time  # seconds that the move takes
    double sign  # -1 if that body bears the soil of the contact, and not its steel
    bint wants_damping


cdef void try_motion(World* world, const Trials* trials, Trial* trial) noexcept nogil:
    """Fill in its wrench and damping. No body on trial may be lagging."""
    cdef Body* body = &world.bodies[trial.index]
    cdef Vec weight = Vec(0, 0, -body.weight)
    cdef Vec centre = times(rotate(&body.frame, body.centre_of_load), world.cell_size)
    cdef Extent extent = world.extents[body.index]
    cdef size_t number = next_within(world, extent, LOOK_AHEAD, 0)
    trial.wrench = Spatial(weight, cross(centre, weight))
    if trials.wants_damping:
        memset(trial.damping, 0, sizeof(trial.damping))
    while number < world.bodies.size():
        try_contacts(world, trials, trial, &world.bodies[number])
        number = next_within(world, extent, LOOK_AHEAD, number + 1)


cdef void try_contacts(World* world, const Trials* trials, Trial* trial, Body* other) noexcept nogil:
    """Its own, or those of another body with its load."""
    cdef bint is_own = other.index == trial.index
    cdef Spatial twist = twist_of(trials, other.index)
    cdef const Contact* contact
    cdef Contact press
    cdef Strip strip
    cdef Touch touch
    cdef double rise, hardening
    cdef size_t index
    for index in range(other.contacts.strips.size()):
        contact = &other.contacts.strips[index].cut
        if (contact.limit or contact.at_rest) and (is_own or contact.owner == trial.index):
            strip = other.contacts.strips[index]
            touch = touch_of(world, trials, trial, other, &twist, contact)
            rise = touch.move.z * trials.step / touch.time
            advance_cut(&world.material, &strip, touch.move, edge_height(other, &strip) + rise)
            add_contact(world, trial, &touch, contact, &strip.cut, 1)
    for index in range(other.contacts.pressing.size()):
        contact = &other.contacts.presses[other.contacts.pressing[index]]
        if is_own or contact.owner == trial.index:
            press = contact[0]
            touch = touch_of(world, trials, trial, other, &twist, contact)
            advance_press(&world.material, &press, touch.move)
            hardening = HARDENING if press.squeeze <= contact.yielded else 1
            add_contact(world, trial, &touch, contact, &press, hardening)


cdef inline Spatial twist_of(const Trials* trials, int body) noexcept nogil:
    cdef size_t index
    for index in range(trials.count):
        if trials.each[index].index == body:
            return trials.each[index].twist
    return Spatial(Vec(0, 0, 0), Vec(0, 0, 0))


cdef inline Vec arm_to(World* world, int body, Vec point) noexcept nogil:
    return times(minus(point, world.bodies[body].frame.origin), world.cell_size)


cdef inline Vec velocity_at(const Spatial* twist, Vec arm) noexcept nogil:
    return plus(twist.linear, cross(twist.angular, arm))


cdef inline Touch touch_of(
    World* world, const Trials* trials, const Trial* trial, const Body* other, const Spatial* twist,
    const Contact* contact,
) noexcept nogil:
    """An open contact looks no further than the step, so that no body is slowed before it touches."""
    cdef Vec point = transform(&other.frame, contact.point)
    cdef Vec velocity = velocity_at(twist, arm_to(world, other.index, point))
    cdef double time = trials.step if contact.squeeze < 0 else trials.horizon
    cdef Spatial carrier
    if contact.owner >= 0:
        carrier = twist_of(trials, contact.owner)
        velocity = minus(velocity, velocity_at(&carrier, arm_to(world, contact.owner, point)))
    return Touch(
        arm_to(world, trial.index, point), times(velocity, time / world.cell_size), time,
        1 if other.index == trial.index else -1, trials.wants_damping,
    )


cdef inline void add_contact(
    World* world, Trial* trial, const Touch* touch, const Contact* before, const Contact* after,
    double hardening,
) noexcept nogil:
    if not (after.at_rest or after.squeeze > 0):
        return
    cdef const Material* material = &world.material
    cdef Vec force = times(force_from(material, after), touch.sign)
    trial.wrench.linear = plus(trial.wrench.linear, force)
    trial.wrench.angular = plus(trial.wrench.angular, cross(touch.arm, force))
    if not touch.wants_damping:
        return

    cdef double scale = touch.time / (material.give * world.cell_size)
    cdef double held = length(after.shear), pull = length(along_wall(after, plus(before.shear, touch.move)))
    cdef double slide = max(pull - held, 0)
    cdef double pressing = scale * after.limit * hardening / (1 + hardening * shedding(material, slide))
    cdef double rubbing = scale * (after.limit + after.at_rest) * (held / pull if slide else 1)
    if after.squeeze > 0 and not is_failing(material, after, touch.move):
        add_damper(trial, touch.arm, after.normal, pressing)
    if not rubbing:
        return
    cdef Vec along = times(after.shear, 1 / held) if held > 1e-12 else square_to(after.wall)
    add_damper(trial, touch.arm, cross(after.wall, along), rubbing)
    if held < grip_of(material, after) * (1 - 1e-9):
        add_damper(trial, touch.arm, along, rubbing)


cdef inline bint is_failing(const Material* material, const Contact* after, Vec move) noexcept nogil:
    return after.squeeze >= material.give and dot(move, after.normal) > 0


cdef inline Vec square_to(Vec way) noexcept nogil:
    cdef Vec square = cross(way, Vec(1, 0, 0) if fabs(way.x) < 0.5 else Vec(0, 1, 0))
    return times(square, 1 / max(length(square), 1e-300))
