"""Read each body's payload and force after a step, on a time axis that never goes back."""

from typing import NamedTuple

from soilsim_core import Body
from soilsim_ros.tf.motion import Waypoint
from soilsim_ros.tf.stamps import NEVER


class Reading(NamedTuple):
    """The names are those of the table's columns."""

    payload_m3: float
    payload_kg: float
    force_x_N: float
    force_y_N: float
    force_z_N: float
    torque_x_Nm: float
    torque_y_Nm: float
    torque_z_Nm: float
    work_J: float

    @classmethod
    def of(cls, body: Body) -> "Reading":
        wrench = body.force.tolist() + body.torque.tolist()
        return cls._make([body.payload_volume, body.payload_mass, *wrench, body.work])


class Stopwatch:
    """Time since the first pose. When stamps go back, the new lap goes on from the end of the old."""

    def __init__(self) -> None:
        self.elapsed = 0
        self._stamps: dict[str, int] = {}
        # What to add to a stamp: on each body's lap, and on the newest. Bodies change laps one by one.
        self._offsets: dict[str, int] = {}
        self._newest_offset: int | None = None

    def follow(self, waypoints: dict[str, Waypoint]) -> None:
        for name, (stamp, _, _) in waypoints.items():
            if stamp == NEVER:
                continue
            went_back = stamp < self._stamps.get(name, NEVER)
            if self._newest_offset is None or (went_back and self._offsets[name] == self._newest_offset):
                self._newest_offset = self.elapsed - stamp
            if went_back or name not in self._offsets:
                self._offsets[name] = self._newest_offset
            self._stamps[name] = stamp
            self.elapsed = max(self.elapsed, stamp + self._offsets[name])
