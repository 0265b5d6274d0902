"""Bound the ground that a body covers, and how far it may get while its TF is awaited."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from soilsim_core import Mesh
from soilsim_ros.tf.stamps import NEVER, SECOND
from soilsim_ros.tf.transform import Transform

MARGIN = 1.0  # metres; bodies that are nearer than this may work the same soil
# A body at work also changes the ground around it. So it counts as larger by its travel in this many seconds,
# up to this many metres.
_SPOIL_SECONDS, _SPOIL_WIDTH = 10.0, 3.0
_SPEED_BASE = SECOND // 10  # over a shorter time, the jitter of stamps would pass for speed
_SPEED_MEMORY = 2 * SECOND


class Bounds(NamedTuple):
    """In plan, since soil falls from any height."""

    west: float
    south: float
    east: float
    north: float

    def gap_to(self, other: Bounds) -> float:
        along_x = max(self.west - other.east, other.west - self.east, 0.0)
        along_y = max(self.south - other.north, other.south - self.north, 0.0)
        return math.hypot(along_x, along_y)

    def joined(self, other: Bounds) -> Bounds:
        return Bounds(
            min(self.west, other.west),
            min(self.south, other.south),
            max(self.east, other.east),
            max(self.north, other.north),
        )


class Box:
    """Around a shape, along its own axes."""

    def __init__(self, shape: Mesh) -> None:
        low, high = shape.vertices.min(axis=0), shape.vertices.max(axis=0)
        self._centre, self._half = ((low + high) / 2).tolist(), ((high - low) / 2).tolist()
        self.radius = float(np.linalg.norm(shape.vertices, axis=1).max())  # about the frame's origin

    def at(self, pose: Transform) -> Bounds:
        x, y, _ = pose.apply(*self._centre)
        (a, b, c), (_, _, _, qx, qy, qz, qw) = self._half, pose
        dx = 2 * (a * abs(0.5 - qy * qy - qz * qz) + b * abs(qx * qy - qz * qw) + c * abs(qx * qz + qy * qw))
        dy = 2 * (a * abs(qx * qy + qz * qw) + b * abs(0.5 - qx * qx - qz * qz) + c * abs(qy * qz - qx * qw))
        return Bounds(x - dx, y - dy, x + dx, y + dy)


class Extent:
    """A body's last bounds, and the speed that it has shown."""

    def __init__(self, shape: Mesh) -> None:
        self._box = Box(shape)
        self._stamp, self._pose = self._base = NEVER, Transform()
        self._bounds: Bounds | None = None
        self._spell = 0  # the speeds are the greatest in this spell of _SPEED_MEMORY, and in the one before
        self._speed = self._earlier_speed = 0.0

    def note(self, stamp: int, pose: Transform, *, is_motion: bool) -> None:
        self._stamp, self._pose, self._bounds = stamp, pose, None
        since, start = self._base
        if not is_motion or since == NEVER:
            self._base = stamp, pose
        elif stamp - since >= _SPEED_BASE:
            if (spell := stamp // _SPEED_MEMORY) != self._spell:
                self._spell, self._speed, self._earlier_speed = spell, 0.0, self._speed
            speed = start.furthest_move(pose, self._box.radius) * SECOND / (stamp - since)
            self._base, self._speed = (stamp, pose), max(self._speed, speed)

    def may_meet(self, other: Extent, stamp: int) -> bool:
        """Whether this body, at a pose that it has had, could work the same soil as one that is awaited."""
        if self._stamp == NEVER or other._stamp == NEVER:
            return True
        spoil = min(other._top_speed * _SPOIL_SECONDS, _SPOIL_WIDTH)
        reach = MARGIN + spoil + self._travel(stamp - _SPEED_BASE) + other._travel(stamp)
        return self._last_bounds.gap_to(other._last_bounds) < reach

    @property
    def _top_speed(self) -> float:
        return max(self._speed, self._earlier_speed)

    @property
    def _last_bounds(self) -> Bounds:
        self._bounds = self._bounds or self._box.at(self._pose)
        return self._bounds

    def _travel(self, stamp: int) -> float:
        return self._top_speed * abs(stamp - self._stamp) / SECOND


def groups_of(bounds: dict[str, Bounds]) -> list[list[str]]:
    """Names whose bounds are linked by gaps under MARGIN."""
    groups = {name: [name] for name in bounds}
    west_first = sorted(bounds, key=bounds.__getitem__)
    for index, name in enumerate(west_first):
        for other in west_first[index + 1 :]:
            if bounds[other].west - bounds[name].east >= MARGIN:
                break
            if groups[other] is not groups[name] and bounds[name].gap_to(bounds[other]) < MARGIN:
                groups |= dict.fromkeys(joined := groups[name] + groups[other], joined)
    return [group for name, group in groups.items() if name == group[0]]
