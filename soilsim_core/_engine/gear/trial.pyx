"""Find the wrench that a wheel or a track would bear after a trial motion, and leave it as it was.

Treads are exact only within a stride, and the horizon may be many strides away. So they take one leg of the
motion, and each one's change is carried on to the horizon, within its limits. In steady running nothing
changes, and so the trial gives the very wrench that the gear bears.
"""

from libc.math cimport fabs, sqrt
from libc.string cimport memcpy, memset

from ..base.constants cimport STRIDE
from ..base.geometry cimport Frame, Vec, cross, dot, length, plus, times
from ..data.body cimport Body
from ..data.contacts cimport Reading
from ..data.gear cimport TREADS_A_ROW, WHEEL, Gear, Tread
from ..forces.trial cimport Spatial, add_damper
from .carriage cimport carriage_of, rim_travel
from .constants cimport IDLER_ROWS, RUN_ROWS, WHEEL_ROWS
from .reading cimport read_gear
from .sinkage cimport feel_ground
from .touches cimport Touch, Walk, next_touch, start_walk
from .traction cimport slip_treads

cdef enum:
    MOST_TREADS = TREADS_A_ROW * (2 * WHEEL_ROWS + 2 * IDLER_ROWS + RUN_ROWS)


cdef void try_gear(World* world, const Trials* trials, Trial* trial) noexcept nogil:
    """Fill in its wrench and damping. The gear must not be stale."""
    cdef Body* body = &world.bodies[trial.index]
    cdef Gear* gear = &body.gear
    cdef Tread kept[MOST_TREADS]
    cdef Frame carriage = gear.carriage
    cdef int first = gear.first, end = gear.end, index
    cdef double time = leg_time(world, gear, trial, trials.step)
    memcpy(kept, gear.treads.data(), gear.treads.size() * sizeof(Tread))

    take_leg(world, body, trial, time)
    gear.carriage = carriage
    for index in range(gear.first * TREADS_A_ROW, gear.end * TREADS_A_ROW):
        carry_on(&gear.treads[index], &kept[index], time_ahead(trials, &kept[index]) / time)
    cdef Reading reading = read_gear(world, body)
    trial.wrench = Spatial(reading.force, reading.torque)
    if trials.wants_damping:
        find_damping(world, body, trials, trial, kept)

    memcpy(gear.treads.data(), kept, gear.treads.size() * sizeof(Tread))
    gear.first, gear.end = first, end


cdef inline double time_ahead(const Trials* trials, const Tread* start) noexcept nogil:
    """A tread that bears nothing yet looks no further than the step."""
    return trials.horizon if start.push else trials.step


cdef inline double leg_time(World* world, const Gear* gear, const Trial* trial, double step) noexcept nogil:
    """Seconds: the step, or as much of it as the gear takes in one go."""
    cdef double reach = gear.outline.radius + gear.outline.run / 2
    cdef double moving = length(trial.twist.linear) / world.cell_size
    cdef double turning = length(trial.twist.angular) * reach
    cdef double speed = max(moving, turning) if gear.outline.kind == WHEEL else moving + turning
    speed = max(speed, fabs(trial.belt_speed) / world.cell_size)
    return min(step, min(gear.stride, STRIDE) / speed) if speed else step


cdef inline void take_leg(World* world, Body* body, const Trial* trial, double time) noexcept nogil:
    cdef Gear* gear = &body.gear
    cdef Vec turn = times(trial.twist.angular, time)
    cdef Frame frame = Frame(
        turned(body.frame.x, turn), turned(body.frame.y, turn), turned(body.frame.z, turn),
        plus(body.frame.origin, times(trial.twist.linear, time / world.cell_size)),
    )
    cdef Frame carriage = carriage_of(&gear.outline, &frame)
    cdef double belt = trial.belt_speed * time / world.cell_size
    if gear.outline.kind == WHEEL:
        belt = rim_travel(gear, &body.frame, &carriage, &frame)
    slip_treads(gear, &carriage, belt)
    feel_ground(world, gear, True)


cdef inline Vec turned(Vec axis, Vec turn) noexcept nogil:
    """By a small rotation vector."""
    cdef Vec swing = cross(turn, axis)
    return plus(plus(axis, swing), times(cross(turn, swing), 0.5))


cdef inline void carry_on(Tread* tread, const Tread* start, double legs) noexcept nogil:
    """Make the change in its forces over one leg that of so many."""
    if not tread.push:
        return
    cdef double push = max(carried(start.push, tread.push, legs), 0), share = min(push / tread.push, 1)
    cdef double along = carried(start.grip * start.along, tread.grip * tread.along, legs)
    cdef double across = carried(
        (start.grip + start.side) * start.across, (tread.grip + tread.side) * tread.across, legs
    )
    tread.grip = share * tread.grip + tread.friction * max(push - tread.push, 0)
    tread.push, tread.side = push, share * tread.side
    along = along / tread.grip if tread.grip else 0
    across = across / (tread.grip + tread.side) if tread.grip + tread.side else 0
    cdef double size = max(sqrt(along * along + across * across), 1)
    tread.along, tread.across = along / size, across / size


cdef inline double carried(double start, double end, double legs) noexcept nogil:
    return start + legs * (end - start)


cdef void find_damping(
    World* world, Body* body, const Trials* trials, Trial* trial, const Tread* kept
) noexcept nogil:
    cdef Walk walk = start_walk(world, &body.gear)
    cdef Tread* tread
    cdef Touch touch
    cdef Vec arm, slip
    cdef double scale, along, across, speed
    memset(trial.damping, 0, sizeof(trial.damping))
    while next_touch(world, body, &walk, &touch):
        tread, scale = &touch.tread, time_ahead(trials, &kept[walk.index - 1]) / world.cell_size
        arm = times(touch.arm, world.cell_size)
        add_damper(trial, arm, touch.into, scale * (tread.soft if tread.is_yielding else tread.stiff))

        arm, scale = times(touch.grip_arm, world.cell_size), scale / tread.shear_modulus
        slip = plus(trial.twist.linear, cross(trial.twist.angular, arm))
        along, across = dot(slip, touch.along) - trial.belt_speed, dot(slip, body.frame.y)
        speed = max(sqrt(along * along + across * across), 1e-300)
        along, across = spare(tread.along, along / speed), spare(tread.across, across / speed)
        add_damper(trial, arm, touch.along, scale * tread.grip * along)
        add_damper(trial, arm, body.frame.y, scale * (tread.grip + tread.side) * across)


cdef inline double spare(double shear, double way) noexcept nogil:
    """The share of its stiffness that shear keeps, as the tread slips this much its way."""
    return 1 - max(shear * way, 0)
