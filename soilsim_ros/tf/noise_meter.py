"""Measure the noise on one link of TF, and tell it from motion.

Smooth motion hardly shows in a pose's third differences, and a corner shows in two of them. Noise makes
all of them large, and turns them round at nearly every sample.
"""

import math
from collections import deque
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soilsim_ros.tf.stamps import SECOND

# A position, and a quaternion that is scaled to give the metres that a turn moves a point at LEVER.
Coordinates = tuple[float, ...]
LEVER = 4.0

_GAIN = math.sqrt(20)  # of a third difference, on white noise
_LEAST_NOISE = 1e-4  # metres; less does no harm, and float32 poses have about that much
_VIOLENT_JERK = 1000.0  # m/s³; no machine keeps that up
_REGULAR, _LEAST_BEND = 0.15, 0.01  # shares of a third difference

# The evidence for noise, in samples: what each kind of sample adds, and how much is needed.
_ZIGZAGGED, _BENT, _WENT_ON, _SMOOTH = 1.0, -0.1, -1.2, -4.0
_PROOF_IF_VIOLENT, _PROOF, _MOST_EVIDENCE = 5.0, 12.0, 60.0

_KEPT_DIFFERENCES = 128
_ENOUGH_FOR_A_PIVOT = 32
_OUTLIER = 5.0  # times the median


class Noise(NamedTuple):
    """Standard deviations in metres, along the worst axis."""

    shift: float  # of the point that the link turns about
    turn: float  # at LEVER
    # The change of position that goes with a change of the quaternion. A localisation's heading wavers about
    # the machine, which may be far from the link's origin.
    swing: NDArray[np.float64]
    period: float  # seconds between new values

    @property
    def angle(self) -> float:
        return self.turn / LEVER


class NoiseMeter:
    def __init__(self) -> None:
        self.noise: Noise | None = None  # None while the link is clean
        self._stamps: deque[int] = deque(maxlen=4)
        self._poses: deque[Coordinates] = deque(maxlen=4)
        self._differences: deque[list[float]] = deque([[], []], maxlen=3)
        self._evidence = 0.0
        self._rows: deque[list[float]] = deque(maxlen=_KEPT_DIFFERENCES)  # a difference, and its period
        self._new_rows = 0

    def add(self, stamp: int, pose: Coordinates) -> None:
        """Stamps must ascend."""
        self._stamps.append(stamp)
        self._poses.append(pose)
        if len(self._poses) < 4:
            return
        self._differences.append(difference := self._third_difference())
        if not difference:
            self._count(_SMOOTH)
        elif sum(map(mul, self._differences[1], difference)) >= 0:
            self._count(_WENT_ON)
        else:
            self._count(_ZIGZAGGED if self._zigzags() else _BENT)
            if self._evidence:
                self._keep(difference)

    def carried_over(self) -> "NoiseMeter":
        """One that knows the noise found so far, for poses that do not follow on from these."""
        meter = NoiseMeter()
        meter.noise, meter._evidence, meter._rows = self.noise, self._evidence, self._rows.copy()
        return meter

    def _count(self, evidence: float) -> None:
        self._evidence = min(self._evidence + evidence, _MOST_EVIDENCE)
        if self._evidence <= 0:
            self._evidence, self.noise = 0.0, None
            self._rows.clear()

    def _keep(self, difference: list[float]) -> None:
        period = (self._stamps[-1] - self._stamps[0]) / 3 / SECOND
        self._rows.append([*difference, period])
        self._new_rows += 1
        if self.noise:
            is_due = self._new_rows >= len(self._rows) // 4
        else:
            is_violent = math.hypot(*difference) > _VIOLENT_JERK * period**3
            is_due = self._evidence >= (_PROOF_IF_VIOLENT if is_violent else _PROOF)
        if is_due:
            self.noise, self._new_rows = _noise_in(np.array(self._rows)), 0

    def _zigzags(self) -> bool:
        """Whether the last two bends go opposite ways, and not by rule as where a curve is interpolated."""
        poses, (earlier, _, difference) = self._poses, self._differences
        if poses[1] == poses[3]:  # an encoder flickers between two counts
            return True
        size = math.hypot(*difference)
        if earlier and math.dist(earlier, difference) < _REGULAR * size:
            return False
        bends = [(a - 2 * b + c) * (b - 2 * c + d) for a, b, c, d in zip(*poses, strict=True)]
        return -sum(bends) > _LEAST_BEND * size**2

    def _third_difference(self) -> list[float]:
        """Empty if the poses are smooth, either by their stamps or as an even series with uneven stamps."""
        columns = list(zip(*self._poses, strict=True))
        even = [d - a + 3 * (b - c) for a, b, c, d in columns]
        if (size := math.hypot(*even)) < _GAIN * _LEAST_NOISE:
            return []
        weights = [1 / math.prod(own - each for each in self._stamps if each != own) for own in self._stamps]
        _, p, q, r = (weight * _GAIN / math.hypot(*weights) for weight in weights)
        timed = [p * (b - a) + q * (c - a) + r * (d - a) for a, b, c, d in columns]
        if (timed_size := math.hypot(*timed)) < _GAIN * _LEAST_NOISE:
            return []
        return timed if timed_size < size else even


def _noise_in(rows: NDArray[np.float64]) -> Noise:
    differences = rows[:, :7] / _GAIN
    sizes = np.linalg.norm(differences, axis=1)
    differences = differences[sizes <= _OUTLIER * np.median(sizes)]
    shifts, turns = differences[:, :3], differences[:, 3:]
    swing = np.zeros((3, 4))
    if len(differences) >= _ENOUGH_FOR_A_PIVOT and _deviation(turns) > _LEAST_NOISE:
        swing = np.linalg.lstsq(turns, shifts, rcond=0.1)[0].T.astype(np.float64)
    return Noise(_deviation(shifts - turns @ swing.T), _deviation(turns), swing, float(np.median(rows[:, 7])))


def _deviation(vectors: NDArray[np.float64]) -> float:
    return float(np.linalg.norm(vectors, 2)) / math.sqrt(len(vectors))
