"""Copy the site at a sensor's rate, and keep each copy until the sensor's pose at its stamp is known."""

from typing import NamedTuple

from soilsim_core import Prop, Simulator
from soilsim_ros.session.sensors.carrier import Carrier
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.stamps import NEVER, SECOND
from soilsim_ros.tf.timeline import PATIENCE
from soilsim_ros.tf.transform import Transform


class Snapshot(NamedTuple):
    """It shares nothing that the steps change, so another thread may use it."""

    stamp: int
    simulator: Simulator
    props: list[Prop]
    start: int  # which of the site's simulators it is a copy of


class Snapshots:
    """Time is divided into periods from 0, and the first stamp in each has a snapshot."""

    def __init__(self, simulation: Simulation, carrier: Carrier, rate: float) -> None:
        self._simulation, self._carrier, self._rate = simulation, carrier, rate
        self.missed = 0  # periods with no stamp, and snapshots with no pose
        self.lap = 0  # grows when the site starts again or time goes back, which makes older snapshots stale
        self._start, self._now = simulation.site.starts, NEVER
        self._last: int | None = None  # stamp
        self._waiting: list[Snapshot] = []

    def restart(self) -> None:
        """The next is taken at once."""
        self._last, self._waiting = None, []

    def take(self, now: int) -> list[tuple[Snapshot, Transform]]:
        """Call it after each step. Gives those that are ready, each with the carrier's pose."""
        simulation = self._simulation
        stamp = self._carrier.stamp(now) if simulation.has_site else None
        # By less, the stamp may go back for a body that has begun to move.
        setback = 0 if stamp is None or self._last is None else self._last - stamp
        has_gone_back = now < self._now or setback > simulation.settings.limits.longest_gap
        if has_gone_back or simulation.site.starts != self._start:
            self.lap += 1
            self.restart()
        self._start, self._now = simulation.site.starts, now
        if stamp is None:
            return []
        if self._last is None or self._period_of(stamp) > self._period_of(self._last):
            self._add(stamp)
        return self._ready(stamp)

    def _period_of(self, stamp: int) -> int:
        # In integers, so that a period that is no whole number of nanoseconds does not drift.
        return stamp * round(self._rate * SECOND) // SECOND**2

    def _add(self, stamp: int) -> None:
        if self._last is not None and stamp - self._last <= PATIENCE:  # or else time has jumped
            self.missed += self._period_of(stamp) - self._period_of(self._last) - 1
        self._last, fleet = stamp, self._simulation.machines.fleet
        props = fleet.props if fleet else []
        self._waiting.append(Snapshot(stamp, self._simulation.simulator.copy(), props, self._start))

    def _ready(self, stamp: int) -> list[tuple[Snapshot, Transform]]:
        ready: list[tuple[Snapshot, Transform]] = []
        waiting, self._waiting = self._waiting, []
        for snapshot in waiting:
            if pose := self._carrier.pose_at(snapshot.stamp):
                ready.append((snapshot, pose))
                self.missed += len(self._waiting)  # they would come out of order
                self._waiting.clear()
            elif stamp - snapshot.stamp > PATIENCE:
                self.missed += 1
            else:
                self._waiting.append(snapshot)
        return ready
