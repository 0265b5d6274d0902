"""The soil's side of a coupling: move its bodies, and ask what trial motions would meet.

Only this module of the package calls the engine. The caller holds the engine's lock.
"""

from libc.string cimport memcmp

from .._engine.base.geometry cimport Vec, cross, length, minus, plus, rotate, times
from .._engine.bodies.path cimport most_travel
from .._engine.data.body cimport Body
from .._engine.data.world cimport World
from .._engine.forces.trial cimport Spatial, add_damper, try_motion
from .._engine.forces.wrench cimport catch_up
from .._engine.gear.sinkage cimport feel_ground, is_stale
from .._engine.gear.trial cimport try_gear
from .._engine.stepping.crews cimport Goals
from .._engine.stepping.step cimport Journey
from ._link cimport add_scaled

from . import _errors

cdef double MAX_SPEED = _errors.MAX_SPEED
# Cells in a step. A slower body may sink by so much before it feels the ground. Less costs time.
cdef double LEAST_LANDING = 0.005


cdef class SoilSide:
    def __init__(self, Engine engine, list labels, double gravity, double[::1] belt_speeds):
        cdef size_t count = len(labels)
        self.engine, self.labels, self.gravity, self.belt_speeds = engine, labels, gravity, belt_speeds
        self.storage.reserve(count)
        self.order.reserve(count)
        self.indices.reserve(count)
        self.goals.reserve(count)
        self.storage.resize(count)
        self.order.resize(count)
        self.indices.resize(count)
        self.goals.resize(count)
        self.trials.each, self.trials.count = self.storage.data(), count

    cdef int begin(self, double step, double horizon) except -1:
        """Find the bodies, whose places change as others are removed, and how fast their belts are to run."""
        cdef World* world = &self.engine.world
        cdef double belt
        cdef size_t number, place
        self.engine.require_rest()
        self.trials.step, self.trials.horizon = step, horizon
        for number in range(self.trials.count):
            label = self.labels[number]
            present = self.engine.labels.get(label.name)
            if present is not label and present != label:
                raise KeyError(f"the body {label.name!r} has been removed from the simulator")
            self.storage[number].index = self.engine.index_of(label.name)
            belt = world.bodies[self.storage[number].index].gear.belt * world.cell_size
            self.storage[number].belt_speed = self.belt_speeds[number] + belt / step
            place = number
            while place and self.storage[self.order[place - 1]].index > self.storage[number].index:
                self.order[place] = self.order[place - 1]
                place -= 1
            self.order[place] = number
        return 0

    cdef int require_within_reach(self, Link* links) except -1:
        """Before they take the twists of their trials to the links' poses."""
        cdef World* world = &self.engine.world
        cdef Trial* trial
        cdef double reach
        cdef size_t number
        for number in range(self.trials.count):
            trial, name = &self.storage[number], self.labels[number].name
            reach = world.bodies[trial.index].shape.reach * world.cell_size
            if not length(trial.twist.linear) + reach * length(trial.twist.angular) <= MAX_SPEED:
                raise _errors.InstabilityError(f"{name!r} would move at over {MAX_SPEED:g} m/s")
            self.engine.check_depth(name, links[number].pose.position.z)
        return 0

    cdef int follow(self, Link* links, bint runs_belts) except -1:
        """Take the bodies to the links' poses, and bring their contacts and treads up to date there."""
        cdef World* world = &self.engine.world
        cdef bint has_moved = False
        cdef Body* body
        cdef size_t place
        cdef int number
        for place in range(self.trials.count):
            number = self.order[place]
            self.indices[place], self.goals[place] = self.storage[number].index, links[number].pose
            body = &world.bodies[self.indices[place]]
            if memcmp(&self.goals[place], &body.pose, sizeof(Pose)):
                self.engine.check_depth(self.labels[number].name, self.goals[place].position.z)
                watch_landing(world, body, &self.goals[place])
                has_moved = True
        if has_moved or runs_belts:
            self.travel(runs_belts)
        for place in range(self.trials.count):
            body = &world.bodies[self.indices[place]]
            if not body.gear.outline.kind:
                catch_up(world, body)
            elif is_stale(world, &body.gear):
                feel_ground(world, &body.gear, False)
            else:
                body.gear.revision = world.ground.revision
        return 0

    cdef int travel(self, bint runs_belts) except -1:
        cdef World* world = &self.engine.world
        cdef Goals goals = Goals(self.indices.data(), self.goals.data(), self.trials.count, 0)
        cdef double time = self.trials.step if runs_belts else 0
        cdef Trial* trial
        cdef size_t number
        for number in range(self.trials.count):
            trial = &self.storage[number]
            world.bodies[trial.index].gear.belt = trial.belt_speed * time / world.cell_size
        self.engine.begin_change()
        try:
            self.engine.travel(Journey(goals, 1, NULL, False))
        finally:
            self.engine.end_change(True)
        return 0

    cdef void try_motions(self, Link* links) noexcept:
        """From the trials' twists, fill in their wrenches and damping."""
        cdef World* world = &self.engine.world
        cdef Trial* trial
        cdef Body* body
        cdef Vec centre
        cdef size_t number
        for number in range(self.trials.count):
            trial = &self.storage[number]
            body = &world.bodies[trial.index]
            if body.gear.outline.kind:
                try_gear(world, &self.trials, trial)
                continue
            try_motion(world, &self.trials, trial)
            if body.weight:
                centre = times(rotate(&body.frame, body.centre_of_load), world.cell_size)
                add_load_inertia(trial, &links[number], centre, body.weight / self.gravity, self.trials.step)


cdef inline void watch_landing(World* world, Body* body, const Pose* goal) noexcept nogil:
    """A body in the air has no contacts. If one may be about to land, have it looked at as this move ends.

    Otherwise it could get them in the middle of the next, and be in the ground before the solver knew.
    """
    if body.grounded or body.is_dormant or body.gear.outline.kind:
        return
    cdef double travel = most_travel(world, body, goal)
    if travel > LEAST_LANDING and body.free_travel < 3 * travel:
        body.free_travel = min(body.free_travel, 0.99 * travel)


cdef inline void add_load_inertia(
    Trial* trial, Link* link, Vec centre, double mass, double step
) noexcept nogil:
    """The engine gives only a load's weight, with which alone a loaded body would fall too fast."""
    cdef Spatial gain = link.drift
    add_scaled(&gain, &trial.twist, 1 / step)
    add_scaled(&gain, &link.twist, -1 / step)
    cdef Vec inward = cross(link.twist.angular, cross(link.twist.angular, centre))
    cdef Vec force = times(plus(plus(gain.linear, cross(gain.angular, centre)), inward), mass)
    trial.wrench.linear = minus(trial.wrench.linear, force)
    trial.wrench.angular = minus(trial.wrench.angular, cross(centre, force))
    add_damper(trial, centre, Vec(1, 0, 0), mass / step)
    add_damper(trial, centre, Vec(0, 1, 0), mass / step)
    add_damper(trial, centre, Vec(0, 0, 1), mass / step)
