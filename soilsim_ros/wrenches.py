"""What the soil does to a body, as a sensor on that body would tell it."""

from typing import NamedTuple

from soilsim_ros.simulation import Simulation
from soilsim_ros.stamps import NEVER
from soilsim_ros.transform import Transform

Vector = tuple[float, float, float]


class Wrench(NamedTuple):
    """Along the axes of `frame`, and about its origin."""

    frame: str
    stamp: int
    force: Vector = (0.0, 0.0, 0.0)
    torque: Vector = (0.0, 0.0, 0.0)


def wrench_on(simulation: Simulation, name: str) -> Wrench:
    """At the stamp of the body's own pose, if that has one. A body with no pose yet feels nothing."""
    frame, record = simulation.bodies[name].frame, simulation.records.get(name)
    stamp = record.stamp if record and record.stamp > NEVER else simulation.stamp
    if not (body := simulation.simulator.bodies.get(name)):
        return Wrench(frame, stamp)
    to_body = Transform(0.0, 0.0, 0.0, *body.pose.orientation).inverse()
    return Wrench(frame, stamp, to_body.apply(*body.force.tolist()), to_body.apply(*body.torque.tolist()))
