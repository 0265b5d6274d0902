"""Work three driven machines through a whole job, as their operators would. This needs no ROS.

The excavator loads the carrier, which drives off and tips. The dozer spreads the heap, and packs it.
Each operator is a generator that gives commands, and yields until the next tick.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Protocol

from soilsim_core import Pose
from soilsim_ros.demo import job, machine

TICK = 1 / job.POSES_PER_SECOND  # seconds
# The position and the heading of each at the start, as in config/job.yaml.
PLACES = {
    "excavator": ((-10.5, -3.0), 0.0),
    "carrier": ((-5.9, 1.2), math.pi / 2),
    "dozer": ((1.0, 6.0), math.pi),
}
_TIP_Y = 8.6  # of the carrier, whose load then lies in the dozer's way
_SLOWER = 2  # than the demo's excavator, which no drive limits
_PASSES = 4
# The blade's lift joint, and the y of the line along which it pushes.
_SPREADS = ((-0.09, 6.0), (-0.045, 6.0))

Work = Iterator[str]  # says what is going on


class Levers(Protocol):
    """What an operator has of a machine."""

    @property
    def pose(self) -> Pose: ...
    def command(self, positions: Mapping[str, float], /) -> None: ...
    def drive(self, speed: float, turn_rate: float, /) -> None: ...


def work(machines: Mapping[str, Levers]) -> Work:
    yield from _load(machines["excavator"])
    yield from _haul(machines["carrier"])
    for activities in zip_longest(_spread(machines["dozer"]), _leave(machines["carrier"])):
        yield activities[0] or activities[1]


def _load(excavator: Levers) -> Work:
    posture = machine.Posture(7.0, 1.0, 0.9)
    for number, cut in enumerate(job.PASSES[:_PASSES], start=1):
        for name, seconds, goal in job.moves(cut, dump_height=3.0, swing=0.75):
            start = posture
            for posture in job.path(start, goal, _SLOWER * seconds):
                excavator.command(machine.joint_positions(posture))
                yield f"load {number} of {_PASSES}: {name}"
    for back in job.path(posture, posture._replace(swing=-0.3, height=3.5), 3.0):
        excavator.command(machine.joint_positions(back))
        yield "swing clear"


def _haul(carrier: Levers) -> Work:
    x = PLACES["carrier"][0][0]
    yield from _drive(carrier, (x, _TIP_Y), 1.5, "haul")
    carrier.command({"bed_joint": -1.1})
    yield from _wait(5.0, "tip")
    yield from _drive(carrier, (x, _TIP_Y + 2.5), 0.8, "tip")


def _leave(carrier: Levers) -> Work:
    carrier.command({"bed_joint": 0.0})
    for _ in range(round(7.0 / TICK)):
        carrier.drive(0.0, -0.45)
        yield "turn"
    yield from _drive(carrier, (2.0, _TIP_Y + 2.5), 1.0, "drive off")


def _spread(dozer: Levers) -> Work:
    for lift, y in _SPREADS:
        dozer.command({"lift_joint": lift})
        yield from _drive(dozer, (-9.5, y), 1.0, "spread")
        dozer.command({"lift_joint": -0.3})
        yield from _drive(dozer, (-1.5, y), -1.5, "back up")
    for y in (5.4, 6.6):
        yield from _drive(dozer, (-10.0, y), 1.5, "pack")
        yield from _drive(dozer, (-1.0, y), -1.5, "pack")


def _drive(driven: Levers, goal: tuple[float, float], speed: float, activity: str) -> Work:
    """Steer at the goal until it is abeam, or for twice the time that the way should take."""
    for _ in range(round(2 * (1 + math.dist(driven.pose.position[:2], goal) / abs(speed)) / TICK)):
        (x, y, _), (qx, qy, qz, qw) = driven.pose.position, driven.pose.orientation
        heading = math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz)) + math.pi * (speed < 0)
        bearing = math.atan2(goal[1] - y, goal[0] - x) - heading
        distance = math.dist((x, y), goal)
        if distance * math.cos(bearing) < 0.5:
            break
        driven.drive(speed, 3 * abs(speed) * math.sin(bearing) / max(distance, 3.0))
        yield activity
    driven.drive(0.0, 0.0)
    yield from _wait(1.0, activity)


def _wait(seconds: float, activity: str) -> Work:
    for _ in range(round(seconds / TICK)):
        yield activity
