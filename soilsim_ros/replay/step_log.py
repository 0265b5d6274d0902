"""Log every step of a simulation: in the table, and in the curves of the picture."""

import math
from collections import defaultdict
from collections.abc import Iterable

from soilsim_ros.replay.curve import Curve
from soilsim_ros.replay.readings import Reading, Stopwatch
from soilsim_ros.replay.table import Table
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.tf.motion import Waypoint
from soilsim_ros.tf.stamps import SECOND

_LONGEST_UNREAD = SECOND // 10  # however few rows the table has


class StepLog:
    """Of the steps in one period of the table, the last is written.

    A body is read after each of its own steps. Since one that stands may be filled by another, all are read
    before time moves on to the next row. Reading all after each step would cost the square of their number.
    """

    def __init__(self, site: Site, stepper: Stepper, table: Table) -> None:
        self._site, self._table = site, table
        self._stopwatch = Stopwatch()
        self._stamp: int | None = None  # of the last step, which is not in the table yet
        self._readings: dict[str, Reading] = {}  # since that step
        self.payloads: defaultdict[str, Curve] = defaultdict(Curve)  # m³
        self.forces: defaultdict[str, Curve] = defaultdict(Curve)  # N
        stepper.forewarn(self._before_step)
        stepper.observe(self._after_step)

    @property
    def seconds(self) -> float:
        return self._stopwatch.elapsed / SECOND

    def finish(self) -> None:
        if self._stamp is not None:
            self._read(self._site.simulator.bodies)
            self._table.write(self._stopwatch.elapsed, self._stamp, self._readings)

    def _before_step(self, waypoints: dict[str, Waypoint]) -> None:
        bodies = self._site.simulator.bodies
        if self._stamp is not None and not self._readings.keys() >= bodies.keys():
            now, then = self._stopwatch.elapsed, self._stopwatch.after(waypoints)
            if _ends_period(now, then, self._table.period) or _ends_period(now, then, _LONGEST_UNREAD):
                self._read(bodies)

    def _after_step(self, waypoints: dict[str, Waypoint]) -> None:
        before = self._stopwatch.elapsed
        self._stopwatch.follow(waypoints)
        if self._stamp is not None and _ends_period(before, self._stopwatch.elapsed, self._table.period):
            self._table.write(before, self._stamp, self._readings)
        self._stamp, self._readings = max([waypoint.stamp for waypoint in waypoints.values()]), {}
        self._read(waypoints)

    def _read(self, names: Iterable[str]) -> None:
        bodies, seconds = self._site.simulator.bodies, self.seconds
        for name in names:
            if name not in self._readings:
                self._readings[name] = each = Reading.of(bodies[name])
                self.payloads[name].add(seconds, each.payload_m3)
                self.forces[name].add(seconds, math.hypot(each.force_x_N, each.force_y_N, each.force_z_N))


def _ends_period(before: int, after: int, period: int) -> bool:
    """A period includes its end, and not its start."""
    return -before // period != -after // period
