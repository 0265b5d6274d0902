"""Log every step of a simulation: in the table, and in the curves of the picture."""

import math
from collections import defaultdict

from soilsim_ros.replay.curve import Curve
from soilsim_ros.replay.readings import Reading, Stopwatch
from soilsim_ros.replay.table import Table
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.tf.motion import Waypoint
from soilsim_ros.tf.stamps import SECOND


class StepLog:
    def __init__(self, site: Site, stepper: Stepper, table: Table) -> None:
        self._site, self._table = site, table
        self._stopwatch = Stopwatch()
        self.payloads: defaultdict[str, Curve] = defaultdict(Curve)  # m³
        self.forces: defaultdict[str, Curve] = defaultdict(Curve)  # N
        stepper.observe(self._note)

    @property
    def seconds(self) -> float:
        return self._stopwatch.elapsed / SECOND

    def _note(self, waypoints: dict[str, Waypoint]) -> None:
        """Of every body, since one that stands is filled by another."""
        self._stopwatch.follow(waypoints)
        readings = {name: Reading.of(body) for name, body in self._site.simulator.bodies.items()}
        stamp = max([waypoint.stamp for waypoint in waypoints.values()])
        self._table.add(self._stopwatch.elapsed, stamp, readings)
        for name, each in readings.items():
            self.payloads[name].add(self.seconds, each.payload_m3)
            self.forces[name].add(self.seconds, math.hypot(each.force_x_N, each.force_y_N, each.force_z_N))
