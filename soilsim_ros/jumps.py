"""Tells a body's motion, which cuts the ground, from a jump, which must not."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from soilsim_core import Mesh
from soilsim_ros.links import MovingLink
from soilsim_ros.stamps import SECOND
from soilsim_ros.transform import Transform

Point = tuple[float, float, float]

# Of a body's length. A move that short may be noise or a stamp's jitter, and cuts no trench.
_SLACK = 0.1
# So that a link whose period is max_gap is not silent whenever it is a little late.
_GAP_MARGIN = 1.1
# Before or after a real move, a machine goes at least this share of it the same way, within this time.
_RUN_UP_SHARE = 0.25
_RUN_UP_TIME = SECOND // 2
# A move with neither counts as taking this many seconds, whatever its link's rate.
_INSTANT = 0.005


@dataclass(frozen=True)
class MotionLimits:
    max_speed: float  # m/s
    max_gap: float  # seconds

    @property
    def longest_gap(self) -> int:
        return round(self.max_gap * _GAP_MARGIN * SECOND)


class UndecidedError(Exception):
    """Only samples that have yet to come can tell."""


class JumpDetector:
    """For one body. Distances are those of the point of its steel that moves furthest."""

    def __init__(self, shape: Mesh, limits: MotionLimits) -> None:
        vertices = shape.vertices
        extremes = {int((vertices @ direction).argmax()) for direction in product((-1, 0, 1), repeat=3)}
        self._outline: list[Point] = vertices[sorted(extremes)].tolist()
        self._radius = max(math.hypot(*point) for point in self._outline)
        self._slack = _SLACK * float(np.ptp(vertices, axis=0).max())
        self._max_speed, self._longest_gap = limits.max_speed, limits.longest_gap
        self._longest_sudden_move = self._slack + limits.max_speed * _INSTANT
        self._slack_left = self._slack  # used up by moves over max_speed, and regained by slower ones

    def distance(self, start: Transform, end: Transform) -> float:
        return _furthest(self._outline, start, end)[0]

    def in_pose(self, start: Transform, end: Transform, duration: int | None) -> str | None:
        """Why a move of the body is a jump, if it is. One that no link's motion explains has no duration."""
        if duration is None or duration > self._longest_gap:
            if self.distance(start, end) <= self._slack:
                return None
            return "its chain on TF changed" if duration is None else f"TF was silent for {_time(duration)}"
        allowed = self._max_speed * duration / SECOND
        distance = start.furthest_move(end, self._radius)
        if distance > allowed:
            distance = self.distance(start, end)
        left = self._slack_left + allowed - distance
        self._slack_left = min(max(left, 0.0), self._slack)
        return _too_fast("it", distance, duration) if left < 0 else None

    def in_link(
        self, link: MovingLink, index: int, body: Transform, *, inverted: bool, carries_others: bool
    ) -> str | None:
        """Why a link's move to its sample `index` is a jump, if it is. `body` is the pose that it carries.

        Interpolated, such a move could pass for many short ones. May raise UndecidedError.
        """

        def sample(index: int) -> Transform:
            return link.sample(index).inverse() if inverted else link.sample(index)

        radius = math.hypot(body.x, body.y, body.z) + self._radius
        if sample(index - 1).furthest_move(sample(index), radius) <= self._slack:
            return None
        start, end = sample(index - 1) @ body, sample(index) @ body
        distance, point = _furthest(self._outline, start, end)
        duration = link.stamps[index] - link.stamps[index - 1]
        if distance > self._slack and duration > self._longest_gap:
            return f"{link} was silent for {_time(duration)}"
        if distance > self._slack + self._max_speed * duration / SECOND:
            return _too_fast(str(link), distance, duration)
        if not carries_others:
            return None
        # A correction may turn about the machine, far from the origin that interpolation turns about.
        midway = link.sample(index - 1).towards(link.sample(index), 0.5)
        detour = self.distance(start, (midway.inverse() if inverted else midway) @ body) - distance
        if detour > self._longest_sudden_move:
            return f"{link} turned about a point far from its origin"
        carried = body.apply(*point)
        is_long = distance > self._longest_sudden_move
        if is_long and self._is_isolated(link, index, lambda each: sample(each).apply(*carried)):
            return f"{link} moved in a single sample, as a localisation does"
        return None

    def _is_isolated(self, link: MovingLink, index: int, place: Callable[[int], Point]) -> bool:
        """Whether the move to sample `index` has neither a run-up nor a run-out."""
        stamps, move = link.stamps, _between(place(index - 1), place(index))
        for edge, way in ((index - 1, -1), (index, 1)):
            other = edge
            while abs(stamps[other] - stamps[edge]) < _RUN_UP_TIME:
                other += way
                if other == len(stamps):
                    raise UndecidedError
                if other < 0 or link.parents[other] != link.parents[edge]:
                    break
                if abs(stamps[other] - stamps[other - way]) > self._longest_gap:
                    break
                if way * _dot(_between(place(edge), place(other)), move) >= _RUN_UP_SHARE * _dot(move, move):
                    return False
        return True


def _furthest(points: list[Point], start: Transform, end: Transform) -> tuple[float, Point]:
    return max((math.dist(start.apply(*point), end.apply(*point)), point) for point in points)


def _between(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def _dot(first: Point, second: Point) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def _too_fast(what: str, distance: float, duration: int) -> str:
    return f"{what} moved at {distance * SECOND / duration:.3g} m/s, over max_speed"


def _time(duration: int) -> str:
    return f"{duration / SECOND:.2f} s, over max_gap"
