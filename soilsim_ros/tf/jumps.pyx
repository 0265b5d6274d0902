"""Tell a body's motion, which cuts the ground, from a jump, which must not."""

cimport cython
from libc.stdlib cimport llabs

from soilsim_ros.tf.rigid cimport (
    applied, between, composed, dot, furthest_move, interpolated, inverted, length, origin_of
)

from itertools import product

import numpy as np

from soilsim_ros.tf import stamps

cdef int64_t SECOND = stamps.SECOND

# Of a body's length. A move that short may be noise or a stamp's jitter, and cuts no trench.
cdef double SLACK = 0.1
# Before or after a real move, a machine goes at least this share of it the same way, within this time.
cdef double RUN_UP_SHARE = 0.25
cdef int64_t RUN_UP_TIME = SECOND // 2
# A move with neither counts as taking this many seconds, whatever its link's rate.
cdef double INSTANT = 0.005
# From one sample to the next, no machine's step grows by more than this many m/s² give, or this many metres.
cdef double MOST_ACCELERATION = 10.0, MOST_GROWTH = 3.0
# A stray's neighbours are closer together than this share of their distance from it.
cdef double RETURN_SHARE = 0.5


class UndecidedError(Exception):
    """Only samples that have yet to come can tell."""


class StrayError(Exception):
    """A lone sample has jumped away, and the next one has come straight back."""


@cython.final
cdef class LinkMove:
    """A link's move from one sample to the next, as one body's chain has it."""

    cdef int64_t duration(self) noexcept:
        return self.link.stamps[self.index] - self.link.stamps[self.index - 1]

    cdef Rigid oriented(self, Rigid sample) noexcept:
        return inverted(sample) if self.is_inverted else sample

    cdef Rigid sample(self, Py_ssize_t index) noexcept:
        return self.oriented(self.link.poses[index])

    cdef Rigid pose(self, Py_ssize_t index) noexcept:
        return composed(self.sample(index), self.body)

    cdef Point travel(self, Point point, Py_ssize_t start, Py_ssize_t end) noexcept:
        """Of a point of the body, from one sample to another."""
        cdef Point carried = applied(self.body, point)
        return between(applied(self.sample(start), carried), applied(self.sample(end), carried))


@cython.final
cdef class JumpDetector:
    """For one body. Distances are those of the point of its steel, or of a wheel's axle, that moves furthest.

    Each `in_` method gives why a move is a jump, or None if it is not.
    """

    def __init__(self, shape, axle, limits):
        vertices = shape.vertices if axle is None else np.asarray(axle)
        extremes = {int((vertices @ direction).argmax()) for direction in product((-1, 0, 1), repeat=3)}
        for x, y, z in vertices[sorted(extremes)]:
            self.outline.push_back(Point(x, y, z))
            self.radius = max(self.radius, length(self.outline.back()))
        self.slack = self.slack_left = SLACK * np.ptp(shape.vertices, axis=0).max()
        self.max_speed, self.longest_gap = limits.max_speed, limits.longest_gap
        self.longest_sudden_move = self.slack + self.max_speed * INSTANT

    cdef double distance(self, Rigid start, Rigid end) noexcept:
        return move_of(self.furthest_point(start, end), start, end)

    cdef str in_change_of_chain(self, Rigid start, Rigid end):
        return "its chain on TF changed" if self.distance(start, end) > self.slack else None

    cdef str in_pose(self, Rigid start, Rigid end, int64_t duration):
        if duration > self.longest_gap:
            return silent("TF", duration) if self.distance(start, end) > self.slack else None
        cdef double allowed = self.max_speed * duration / SECOND
        cdef double distance = furthest_move(start, end, self.radius)
        if distance > allowed:
            distance = self.distance(start, end)
        cdef double left = self.slack_left + allowed - distance
        self.slack_left = min(max(left, 0.0), self.slack)
        return too_fast("it", distance, duration) if left < 0 else None

    cdef str in_link(self, LinkMove move):
        """Interpolated, a link's jump could pass for many short moves. Raises StrayError, UndecidedError."""
        cdef Py_ssize_t index = move.index
        cdef double radius = length(origin_of(move.body)) + self.radius
        if furthest_move(move.sample(index - 1), move.sample(index), radius) <= self.slack:
            return None
        cdef Rigid start = move.pose(index - 1)
        cdef double distance = self.distance(start, move.pose(index))
        cause = self.why_jump(move, distance)
        if not (cause or self.is_sudden(move, distance)):
            return None
        cdef bint has_next = self.goes_on(move, index, 1)
        if has_next and self.distance(start, move.pose(index + 1)) < RETURN_SHARE * distance:
            raise StrayError(f"a pose of {move.link} that jumped {distance:.2f} m and straight back")
        return cause

    cdef Point furthest_point(self, Rigid start, Rigid end) noexcept:
        cdef Point point, found = self.outline[0]
        cdef double distance, longest = 0
        for point in self.outline:
            distance = move_of(point, start, end)
            if distance > longest:
                found, longest = point, distance
        return found

    cdef str why_jump(self, LinkMove move, double distance):
        cdef MovingLink link = move.link
        cdef int64_t duration = move.duration()
        if distance > self.slack and duration > self.longest_gap:
            return silent(link, duration)
        if distance > self.slack + self.max_speed * duration / SECOND:
            return too_fast(link, distance, duration)
        if not move.carries_others:
            return None
        # A correction may turn about the machine, far from the origin that interpolation turns about.
        cdef Rigid midway = interpolated(link.poses[move.index - 1], link.poses[move.index], 0.5)
        cdef Rigid halfway = composed(move.oriented(midway), move.body)
        if self.distance(move.pose(move.index - 1), halfway) - distance > self.longest_sudden_move:
            return f"{link} turned about a point far from its origin"
        if distance > self.longest_sudden_move and self.is_isolated(move):
            return f"{link} moved in a single sample, as a localisation does"
        return None

    cdef bint is_sudden(self, LinkMove move, double distance) noexcept:
        """Whether the step is so much longer than the last that it may be a stray, though it is no jump."""
        cdef double seconds = <double>move.duration() / SECOND
        cdef double growth = self.slack + min(MOST_ACCELERATION * seconds**2, MOST_GROWTH)
        return distance > growth and distance > growth + self.distance(
            move.pose(max(move.index - 2, 0)), move.pose(move.index - 1)
        )

    cdef bint is_isolated(self, LinkMove move) except -1:
        """Whether the move of the body's furthest point has neither a run-up nor a run-out."""
        cdef Point point = self.furthest_point(move.pose(move.index - 1), move.pose(move.index))
        cdef Point step = move.travel(point, move.index - 1, move.index)
        cdef Py_ssize_t edge, other
        cdef int way
        for edge, way in ((move.index - 1, -1), (move.index, 1)):
            other = edge
            while (
                llabs(move.link.stamps[other] - move.link.stamps[edge]) < RUN_UP_TIME
                and self.goes_on(move, other, way)
            ):
                other += way
                if way * dot(move.travel(point, edge, other), step) >= RUN_UP_SHARE * dot(step, step):
                    return False
        return True

    cdef bint goes_on(self, LinkMove move, Py_ssize_t index, int way) except -1:
        """Whether a sample has a neighbour, before it or after, with its parent and no silence between."""
        cdef MovingLink link = move.link
        cdef Py_ssize_t other = index + way, count = link.stamps.size()
        if other == count and move.can_wait:
            raise UndecidedError
        return (
            0 <= other < count
            and link.share_parent(other, index)
            and llabs(link.stamps[other] - link.stamps[index]) <= self.longest_gap
        )


cdef inline double move_of(Point point, Rigid start, Rigid end) noexcept:
    return length(between(applied(start, point), applied(end, point)))


cdef str too_fast(what, double distance, int64_t duration):
    return f"{what} moved at {distance * SECOND / duration:.3g} m/s, over max_speed"


cdef str silent(what, int64_t duration):
    return f"{what} was silent for {<double>duration / SECOND:.2f} s, over max_gap"
