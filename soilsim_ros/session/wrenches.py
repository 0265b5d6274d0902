"""Give the force and torque of the soil on a body, as a sensor on that body would."""

from typing import NamedTuple

from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.stamps import NEVER
from soilsim_ros.tf.transform import Transform

Vector = tuple[float, float, float]

# The messages of one stamp may come a few ticks apart. One that is due is awaited for longer.
_TICKS_TO_BELIEVE_A_STANDSTILL, _TICKS_TO_GIVE_UP = 5, 200


class Wrench(NamedTuple):
    """Along the axes of `frame`, and about its origin."""

    frame: str
    stamp: int
    force: Vector = (0.0, 0.0, 0.0)
    torque: Vector = (0.0, 0.0, 0.0)


def wrench_on(simulation: Simulation, name: str) -> Wrench:
    """At the stamp of the body's own pose, if that has one. A body with no pose yet feels nothing."""
    frame, record = simulation.bodies[name].frame, simulation.stepper.records.get(name)
    stamp = record.stamp if record and record.stamp > NEVER else simulation.stamp
    if not (body := simulation.simulator.bodies.get(name)):
        return Wrench(frame, stamp)
    to_body = Transform(0.0, 0.0, 0.0, *simulation.stepper.pose_of(body).orientation).inverse()
    force, torque = to_body.apply(*body.force.tolist()), to_body.apply(*body.torque.tolist())
    if mount := simulation.stepper.mount_of(body):
        (x, y, z), (fx, fy, fz), (tx, ty, tz) = mount.position, force, torque
        torque = tx + y * fz - z * fy, ty + z * fx - x * fz, tz + x * fy - y * fx
    return Wrench(frame, stamp, force, torque)


class WrenchFeed:
    """A body's wrench for each tick.

    A controller in lock-step sends nothing more until its stamp is answered. So a pose that could only be
    stepped after further TF is answered with the last wrench known.
    """

    def __init__(self, simulation: Simulation, name: str) -> None:
        self._simulation, self._name = simulation, name
        self._answered = NEVER
        self._known: tuple[object, Wrench] | None = None  # with the simulation's version
        self._situation, self._ticks_unchanged = (NEVER, NEVER), 0

    def tick(self) -> Wrench:
        wrench, timeline = self._present_wrench(), self._simulation.tf.timeline
        chain = self._simulation.tf.chain_to(wrench.frame)
        heard = [link.last_heard for link in chain.moving if link.last_heard <= timeline.now] if chain else []
        newest = max(heard, default=NEVER)
        situation = timeline.now, newest
        self._ticks_unchanged = self._ticks_unchanged + 1 if situation == self._situation else 0
        self._situation = situation

        if timeline.now < self._answered:  # time has gone back
            self._answered = NEVER
        if newest > self._answered and self._is_at_a_standstill(newest):
            self._answered = newest
        elif chain and timeline.is_undecided(self._name):
            self._answered = max(self._answered, chain.stamp_until(timeline.now))
        is_from_the_last_lap = wrench.stamp > timeline.now >= self._answered > NEVER
        if self._answered > wrench.stamp or is_from_the_last_lap:
            return wrench._replace(stamp=self._answered)
        return wrench

    def _present_wrench(self) -> Wrench:
        version = self._simulation.version
        if not self._known or self._known[0] != version:
            self._known = version, wrench_on(self._simulation, self._name)
        return self._known[1]

    def _is_at_a_standstill(self, stamp: int) -> bool:
        if self._ticks_unchanged < _TICKS_TO_BELIEVE_A_STANDSTILL:
            return False
        if self._ticks_unchanged >= _TICKS_TO_GIVE_UP:
            return True
        chains = (self._simulation.tf.chain_to(body.frame) for body in self._simulation.bodies.values())
        return not any(link.is_due_at(stamp) for chain in chains if chain for link in chain.moving)
