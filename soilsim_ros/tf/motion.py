"""Describe a body's motion: what it may do, where it is to go, and what it has done."""

from dataclasses import dataclass
from typing import NamedTuple

from soilsim_ros.tf.stamps import NEVER, SECOND
from soilsim_ros.tf.transform import Transform

# So that a link whose period is max_gap is not silent whenever it is a little late.
_GAP_MARGIN = 1.1


@dataclass(frozen=True)
class MotionLimits:
    max_speed: float  # m/s
    max_gap: float  # seconds

    @property
    def longest_gap(self) -> int:
        return round(self.max_gap * _GAP_MARGIN * SECOND)


class Jump(NamedTuple):
    cause: str
    distance: float  # metres


class Waypoint(NamedTuple):
    stamp: int  # NEVER if the whole chain is static
    pose: Transform
    jump: Jump | None = None  # None if the body moves there through the soil


class Moment(NamedTuple):
    """The bodies that have a waypoint at one stamp."""

    stamp: int
    waypoints: dict[str, Waypoint]


class MotionRecord(NamedTuple):
    """What a body has done."""

    stamp: int = NEVER  # of its pose
    followed: int = 0  # the time of all its moves
    skipped: int = 0  # the time that its jumps passed over
    jumps: int = 0
    last_jump: str = ""

    def after(self, waypoint: Waypoint) -> "MotionRecord":
        stamp, _, jump = waypoint
        passed = max(stamp - self.stamp, 0) if self.stamp > NEVER else 0
        if jump is None:
            return MotionRecord(stamp, self.followed + passed, self.skipped, self.jumps, self.last_jump)
        text = f"jumped {jump.distance:.2f} m, skipping {passed / SECOND:.2f} s: {jump.cause}"
        return MotionRecord(stamp, self.followed, self.skipped + passed, self.jumps + 1, text)
