"""Read one sensor on a thread of its own, so that its rays do not hold up the steps."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soilsim_core import Pose, Scan, Simulator
from soilsim_ros.errors import one_line
from soilsim_ros.session.health import Report, report_of
from soilsim_ros.session.sensors.carrier import Carrier
from soilsim_ros.session.sensors.snapshots import Snapshot, Snapshots
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform


class Reading(NamedTuple):
    stamp: int
    values: Scan | NDArray[np.float32] | None  # None if only the stamp was wanted


class SensorFeed:
    def __init__(self, simulation: Simulation, name: str, deliver: Callable[[Reading], object]) -> None:
        """`deliver` is called on the sensor's thread, which starts with the first reading."""
        self._simulation, self._name, self._deliver = simulation, name, deliver
        self._settings = settings = simulation.settings.sensors[name]
        self._carrier = Carrier(simulation, settings.frame)
        self._snapshots = Snapshots(simulation, self._carrier, settings.sensor.rate)
        self._worker = ThreadPoolExecutor(1, name)
        self._work: Future[None] | None = None
        self._overruns = self._reported_skips = 0
        # Only the sensor's thread writes these.
        self._shadow: tuple[int, Simulator] | None = None  # it lasts, and so keeps the rays' cache warm
        self._readings, self._seconds = 0, 0.0
        self._refusal: str | None = None

    @property
    def skipped(self) -> int:
        return self._overruns + self._snapshots.missed

    def restart(self) -> None:
        """The next `advance` reads the site as it is then, whenever the last reading was."""
        self._snapshots.restart()

    def advance(self, now: int, *, waits: bool = False, casts: bool = True) -> None:
        """Start the readings that are due. If the last is unfinished they are skipped, unless it `waits`."""
        if not (ready := self._snapshots.take(now)):
            return
        if self._work and not (waits or self._work.done()):
            self._overruns += len(ready)
            return
        self.finish()
        self._work = self._worker.submit(self._read_all, ready, self._snapshots.lap, casts)

    def finish(self) -> None:
        """Wait for the readings in hand. An error on the sensor's thread is raised here."""
        work, self._work = self._work, None
        if work:
            work.result()

    def close(self) -> None:
        self._worker.shutdown()

    def obstacle(self, now: int) -> str | None:
        return (self._carrier.obstacle(now) or self._refusal) if self._simulation.has_site else None

    def report(self, now: int) -> Report:
        """It warns of the readings skipped since the last call."""
        values = {
            "frame": self._settings.frame,
            "readings": str(self._readings),
            "skipped readings": str(self.skipped),
            "last reading time (ms)": f"{1e3 * self._seconds:.1f}",
        }
        troubles = [
            self.obstacle(now) if self._simulation.has_site else "waiting for the site",
            "skipping readings" if self.skipped > self._reported_skips else None,
        ]
        self._reported_skips = self.skipped
        return report_of(f"sensor {self._name}", next(filter(None, troubles), None), values)

    def _read_all(self, ready: list[tuple[Snapshot, Transform]], lap: int, casts: bool) -> None:
        for snapshot, pose in ready:
            start = time.monotonic()
            try:
                values = self._read(snapshot, pose) if casts else None
            except ValueError as error:  # TF can put it anywhere
                self._refusal = f"cannot be read where it is: {one_line(error)}"
                continue
            if lap == self._snapshots.lap:
                self._deliver(Reading(snapshot.stamp, values))
                self._readings, self._seconds = self._readings + 1, time.monotonic() - start
            self._refusal = None

    def _read(self, snapshot: Snapshot, pose: Transform) -> Scan | NDArray[np.float32]:
        if self._shadow and self._shadow[0] == snapshot.start:
            self._shadow[1].restore(snapshot.simulator)
        else:
            self._shadow = snapshot.start, snapshot.simulator
        sensor = self._settings.sensor
        # Seeded anew, so that the noise does not depend on which readings came before.
        random = np.random.default_rng([sensor.seed, snapshot.stamp % 2**64, *self._name.encode()])
        place = Pose(pose.position, pose.orientation)
        return sensor.read(self._shadow[1], place, props=snapshot.props, random=random)
