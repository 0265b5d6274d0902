"""Tell a body's motion, which cuts the ground, from a jump, which must not."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from soilsim_core import Mesh
from soilsim_ros.tf.links import MovingLink
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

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
# From one sample to the next, no machine's step grows by more than this many m/s² give, or this many metres.
_MOST_ACCELERATION, _MOST_GROWTH = 10.0, 3.0
# A stray's neighbours are closer together than this share of their distance from it.
_RETURN_SHARE = 0.5


@dataclass(frozen=True)
class MotionLimits:
    max_speed: float  # m/s
    max_gap: float  # seconds

    @property
    def longest_gap(self) -> int:
        return round(self.max_gap * _GAP_MARGIN * SECOND)


class UndecidedError(Exception):
    """Only samples that have yet to come can tell."""


class StrayError(Exception):
    """A lone sample has jumped away, and the next one has come straight back."""


@dataclass(slots=True)
class LinkMove:
    """A link's move to its sample `index`, as one body's chain has it."""

    link: MovingLink
    index: int
    body: Transform  # the pose that the link carries
    is_inverted: bool
    carries_others: bool  # has another moving link under it
    can_wait: bool  # for further samples

    @property
    def duration(self) -> int:
        return self.link.stamps[self.index] - self.link.stamps[self.index - 1]

    def sample(self, index: int) -> Transform:
        return self.link.sample(index).inverse() if self.is_inverted else self.link.sample(index)

    def pose(self, index: int) -> Transform:
        return self.sample(index) @ self.body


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

    def in_link(self, move: LinkMove) -> str | None:
        """Why a link's move is a jump, if it is. Interpolated, such a move could pass for many short ones.

        May raise StrayError or UndecidedError.
        """
        link, index, body = move.link, move.index, move.body
        radius = math.hypot(body.x, body.y, body.z) + self._radius
        if move.sample(index - 1).furthest_move(move.sample(index), radius) <= self._slack:
            return None
        start = move.pose(index - 1)
        distance, point = _furthest(self._outline, start, move.pose(index))
        cause = self._why_jump(move, distance, point)
        if not (cause or self._is_sudden(move, distance)):
            return None
        has_next = self._goes_on(move, index, 1)
        if has_next and self.distance(start, move.pose(index + 1)) < _RETURN_SHARE * distance:
            raise StrayError(f"a pose of {link} that jumped {distance:.2f} m and straight back")
        return cause

    def _why_jump(self, move: LinkMove, distance: float, point: Point) -> str | None:
        link, index, duration = move.link, move.index, move.duration
        if distance > self._slack and duration > self._longest_gap:
            return f"{link} was silent for {_time(duration)}"
        if distance > self._slack + self._max_speed * duration / SECOND:
            return _too_fast(str(link), distance, duration)
        if not move.carries_others:
            return None
        # A correction may turn about the machine, far from the origin that interpolation turns about.
        midway = link.sample(index - 1).towards(link.sample(index), 0.5)
        halfway = (midway.inverse() if move.is_inverted else midway) @ move.body
        if self.distance(move.pose(index - 1), halfway) - distance > self._longest_sudden_move:
            return f"{link} turned about a point far from its origin"
        if distance > self._longest_sudden_move and self._is_isolated(move, point):
            return f"{link} moved in a single sample, as a localisation does"
        return None

    def _is_sudden(self, move: LinkMove, distance: float) -> bool:
        """Whether the step is so much longer than the last that it may be a stray, though it is no jump."""
        growth = self._slack + min(_MOST_ACCELERATION * (move.duration / SECOND) ** 2, _MOST_GROWTH)
        return distance > growth and distance > growth + self.distance(
            move.pose(max(move.index - 2, 0)), move.pose(move.index - 1)
        )

    def _is_isolated(self, move: LinkMove, point: Point) -> bool:
        """Whether the move of a point of the body has neither a run-up nor a run-out."""
        stamps, carried = move.link.stamps, move.body.apply(*point)

        def travel(start: int, end: int) -> Point:
            return _between(move.sample(start).apply(*carried), move.sample(end).apply(*carried))

        step = travel(move.index - 1, move.index)
        for edge, way in ((move.index - 1, -1), (move.index, 1)):
            other = edge
            while abs(stamps[other] - stamps[edge]) < _RUN_UP_TIME and self._goes_on(move, other, way):
                other += way
                if way * _dot(travel(edge, other), step) >= _RUN_UP_SHARE * _dot(step, step):
                    return False
        return True

    def _goes_on(self, move: LinkMove, index: int, way: int) -> bool:
        """Whether a sample has a neighbour, before it or after, with its parent and no silence between."""
        link, other = move.link, index + way
        if other == len(link.stamps) and move.can_wait:
            raise UndecidedError
        return (
            0 <= other < len(link.stamps)
            and link.parents[other] == link.parents[index]
            and abs(link.stamps[other] - link.stamps[index]) <= self._longest_gap
        )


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
