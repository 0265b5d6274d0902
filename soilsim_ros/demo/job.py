"""Plan the demo excavator's work: a few passes along a trench, each dumped on one pile."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from soilsim_ros.demo.machine import TEETH, Posture

POSES_PER_SECOND = 50
DONE = "done"
CLAY_DEPTH = 0.6  # of the stratum under the loam, in metres: the third pass reaches it

_TRENCH_REACH = 6.2  # of its middle
_CURLED = math.atan2(TEETH[1], TEETH[0])  # the bucket's opening is level
_CLEARANCE = 0.12  # radians between the bucket's floor and the cut
_PILE_REACH = 6.5
_PILE_SWING = 0.7


Goal = Posture | Callable[[float], Posture]  # the end of a move, or its whole path


class Pass(NamedTuple):
    """The teeth follow a parabola, under the last one by about a bucketful."""

    length: float  # at ground level
    depth: float

    def posture(self, share: float) -> Posture:
        """From just above the ground at the far end, to well clear of it at the near one."""
        far, near = (self.length / 2 * math.sqrt(1 + height / self.depth) for height in (0.15, 0.5))
        along = far - share * (far + near)
        return Posture(_TRENCH_REACH + along, self._height(along), max(self._pitch(along), _CURLED))

    def _height(self, along: float) -> float:
        return self.depth * ((2 * along / self.length) ** 2 - 1)

    def _pitch(self, along: float) -> float:
        """The heel trails just above the teeth's track. Pressed into the bank, it would take meganewtons."""
        pitch = 0.0
        for _ in range(8):
            behind = TEETH[0] * math.cos(pitch)
            pitch = math.atan2(self._height(along + behind) - self._height(along), behind)
        return pitch + _CLEARANCE


PASSES = (Pass(2.6, 0.33), Pass(3.1, 0.56), Pass(3.4, 0.77), Pass(3.6, 0.97), Pass(3.8, 1.15))
START = Posture(7.8, 1.0, 0.9)


def postures() -> Iterator[tuple[str, Posture]]:
    """The activity and the posture at each tick of the job."""
    posture = START
    for number, cut in enumerate(PASSES, start=1):
        # The last load stays in the bucket, to be seen.
        for name, seconds, goal in moves(cut)[: -2 if number == len(PASSES) else None]:
            start = posture
            for posture in path(start, goal, seconds):
                yield activity(number, name), posture


def path(start: Posture, goal: Goal, seconds: float) -> Iterator[Posture]:
    """The posture at each tick of a move that starts and ends gently."""
    at = partial(_between, start, goal) if isinstance(goal, Posture) else goal
    ticks = round(seconds * POSES_PER_SECOND)
    for tick in range(1, ticks + 1):
        yield at((1 - math.cos(math.pi * tick / ticks)) / 2)


def activity(number: int, name: str) -> str:
    return f"pass {number} of {len(PASSES)}: {name}"


def moves(cut: Pass, dump_height: float = 1.9, swing: float = _PILE_SWING) -> list[tuple[str, float, Goal]]:
    """The name and the seconds of each."""
    return [
        ("reach", 1.4, cut.posture(0.0)),
        ("dig", 2.8, cut.posture),
        ("lift", 0.9, Posture(cut.posture(1.0).reach + 0.4, 2.2, _CURLED)),
        ("swing", 1.2, Posture(_PILE_REACH - 0.9, dump_height + 1, _CURLED, swing)),
        ("dump", 1.2, Posture(_PILE_REACH + 0.3, dump_height, 1.5, swing)),
    ]


def _between(start: Posture, end: Posture, share: float) -> Posture:
    return Posture(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))
