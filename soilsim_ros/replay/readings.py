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
            if stamp != NEVER:
                self._offsets[name], self._newest_offset = self._offsets_at(name, stamp)
                self._stamps[name] = stamp
                self.elapsed = max(self.elapsed, stamp + self._offsets[name])

    def after(self, waypoints: dict[str, Waypoint]) -> int:
        """What `elapsed` will be, if they are followed."""
        stamps = [(name, stamp) for name, (stamp, _, _) in waypoints.items() if stamp != NEVER]
        return max([self.elapsed, *(stamp + self._offsets_at(name, stamp)[0] for name, stamp in stamps)])

    def _offsets_at(self, name: str, stamp: int) -> tuple[int, int]:
        """The body's own and the newest."""
        own, newest = self._offsets.get(name), self._newest_offset
        went_back = stamp < self._stamps.get(name, NEVER)
        if newest is None or (went_back and own == newest):
            newest = self.elapsed - stamp
        return newest if went_back or own is None else own, newest
