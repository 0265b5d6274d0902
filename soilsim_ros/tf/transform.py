"""Compose and apply rigid transforms on plain floats, which are many times faster than NumPy at this size."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from soilsim_core import Pose
from soilsim_core.limits import MAX_COORDINATE

# Below this angle between two quaternions, a straight line is as good as the arc.
_SMALL_ANGLE = 1e-6
_UNIT_TOLERANCE = 1e-12


class Transform(NamedTuple):
    """Takes a child frame's coordinates to its parent's: a unit quaternion, then a translation."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    qx: float = 0.0
    qy: float = 0.0
    qz: float = 0.0
    qw: float = 1.0

    @classmethod
    def of(cls, pose: Pose) -> Transform:
        return cls(*pose.position, *pose.orientation)

    @property
    def position(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def orientation(self) -> tuple[float, float, float, float]:
        return self.qx, self.qy, self.qz, self.qw

    def checked(self) -> Transform:
        """With a unit quaternion, or ValueError. The core's slower check sees only the unusual ones."""
        x, y, z, qx, qy, qz, qw = self
        norm = math.sqrt(qx * qx + qy * qy + qz * qz + qw * qw)
        if not (0.5 < norm < 2 and abs(x) + abs(y) + abs(z) < MAX_COORDINATE):
            return Transform.of(Pose(self.position, self.orientation))
        if abs(norm - 1) <= _UNIT_TOLERANCE:
            return self
        return Transform(x, y, z, qx / norm, qy / norm, qz / norm, qw / norm)

    def apply(self, px: Any, py: Any, pz: Any) -> tuple[Any, Any, Any]:
        """A point of the child frame, in the parent frame. Arrays of coordinates will do too."""
        x, y, z, qx, qy, qz, qw = self
        tx, ty, tz = 2 * (qy * pz - qz * py), 2 * (qz * px - qx * pz), 2 * (qx * py - qy * px)
        return (
            x + px + qw * tx + qy * tz - qz * ty,
            y + py + qw * ty + qz * tx - qx * tz,
            z + pz + qw * tz + qx * ty - qy * tx,
        )

    def __matmul__(self, inner: Transform) -> Transform:
        _, _, _, ax, ay, az, aw = self
        x, y, z, bx, by, bz, bw = inner
        return Transform(
            *self.apply(x, y, z),
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        )

    def inverse(self) -> Transform:
        rotation = Transform(0.0, 0.0, 0.0, -self.qx, -self.qy, -self.qz, self.qw)
        return Transform(*rotation.apply(-self.x, -self.y, -self.z), *rotation.orientation)

    def towards(self, end: Transform, fraction: float) -> Transform:
        """Part of the way to `end`, along a straight line and the shortest rotation."""
        x, y, z, ax, ay, az, aw = self
        end_x, end_y, end_z, bx, by, bz, bw = end
        cosine = ax * bx + ay * by + az * bz + aw * bw
        angle = math.acos(min(abs(cosine), 1.0))
        keep, take = 1 - fraction, fraction
        if angle > _SMALL_ANGLE:
            keep, take = math.sin(keep * angle) / math.sin(angle), math.sin(take * angle) / math.sin(angle)
        take = math.copysign(take, cosine)
        return Transform(
            x + fraction * (end_x - x),
            y + fraction * (end_y - y),
            z + fraction * (end_z - z),
            keep * ax + take * bx,
            keep * ay + take * by,
            keep * az + take * bz,
            keep * aw + take * bw,
        )

    def furthest_move(self, end: Transform, radius: float) -> float:
        """A bound on how far a point within `radius` of the child's origin moves, from here to `end`."""
        x, y, z, ax, ay, az, aw = self
        end_x, end_y, end_z, bx, by, bz, bw = end
        cosine = ax * bx + ay * by + az * bz + aw * bw
        chord = 2 * math.sqrt(max(1 - cosine * cosine, 0.0))
        return math.hypot(end_x - x, end_y - y, end_z - z) + radius * chord
