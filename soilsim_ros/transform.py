"""Rigid transforms on plain floats, which are many times faster than NumPy at this size."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from soilsim_core import Pose

# Below this angle between two quaternions, a straight line is as good as the arc.
_SMALL_ANGLE = 1e-6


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
        ax, ay, az, aw = self.orientation
        bx, by, bz, bw = inner.orientation
        return Transform(
            *self.apply(inner.x, inner.y, inner.z),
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
        cosine = sum(a * b for a, b in zip(self.orientation, end.orientation, strict=True))
        angle = math.acos(min(abs(cosine), 1.0))
        keep, take = 1 - fraction, fraction
        if angle > _SMALL_ANGLE:
            keep, take = math.sin(keep * angle) / math.sin(angle), math.sin(take * angle) / math.sin(angle)
        take = math.copysign(take, cosine)
        return Transform(
            *(a + fraction * (b - a) for a, b in zip(self.position, end.position, strict=True)),
            *(keep * a + take * b for a, b in zip(self.orientation, end.orientation, strict=True)),
        )
