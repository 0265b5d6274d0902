"""What the demo excavator does: a few passes along a trench, each dumped on one pile."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from soilsim_ros.demo.machine import TEETH, Posture

POSES_PER_SECOND = 50
DONE = "done"

# Where the teeth enter and leave, and how deep they run.
_PASSES = ((8.1, 5.5, 0.35), (6.6, 4.1, 0.4), (7.8, 5.1, 0.7), (6.7, 4.3, 0.8), (7.4, 5.0, 1.05))
_CURLED = math.atan2(TEETH[1], TEETH[0])  # the bucket's opening is level
_PILE_REACH = 6.5
_PILE_SWING = 0.7

START = Posture(7.8, 1.0, 0.9)


class Move(NamedTuple):
    activity: str
    seconds: float
    end: Posture


def postures() -> Iterator[tuple[str, Posture]]:
    """The activity and the posture at each tick of the job."""
    start = START
    for move in _moves():
        ticks = round(move.seconds * POSES_PER_SECOND)
        for tick in range(1, ticks + 1):
            eased = (1 - math.cos(math.pi * tick / ticks)) / 2
            yield move.activity, Posture(*(a + eased * (b - a) for a, b in zip(start, move.end, strict=True)))
        start = move.end


def _moves() -> Iterator[Move]:
    for number, (far, near, depth) in enumerate(_PASSES, start=1):
        moves = [
            Move("reach", 1.2, Posture(far, 0.3, 0.9)),
            Move("dig", 0.7, Posture(far - 0.7, -depth, 0.35)),
            Move("dig", 1.4, Posture(near + 0.3, -depth, 0.1)),
            Move("curl", 0.8, Posture(near - 0.2, 0.75 - depth, _CURLED)),
            Move("lift", 0.7, Posture(near, 2.2, _CURLED)),
            Move("swing", 1.2, Posture(_PILE_REACH - 0.9, 2.9, _CURLED, _PILE_SWING)),
            Move("dump", 1.2, Posture(_PILE_REACH + 0.3, 1.6, 1.5, _PILE_SWING)),
        ]
        if number == len(_PASSES):
            del moves[-2:]  # the last load stays in the bucket, to be seen
        for move in moves:
            yield move._replace(activity=f"pass {number} of {len(_PASSES)}: {move.activity}")
