"""Compose and apply rigid transforms from Python, and check those that come from outside."""

from libc.math cimport fabs, sqrt

from soilsim_ros.tf.rigid cimport Point, applied, composed, half_angle_cosine, interpolated, inverted

from collections import namedtuple

import numpy as np

from soilsim_core import Pose, limits

cdef double MAX_COORDINATE = limits.MAX_COORDINATE
cdef double UNIT_TOLERANCE = 1e-12


class Transform(namedtuple("Transform", "x y z qx qy qz qw", defaults=(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0))):
    """Takes a child frame's coordinates to its parent's: a unit quaternion, then a translation."""

    __slots__ = ()

    @classmethod
    def of(cls, pose):
        return cls(*pose.position, *pose.orientation)

    @property
    def position(self):
        return self[:3]

    @property
    def orientation(self):
        return self[3:]

    def checked(self):
        """With a unit quaternion, or ValueError."""
        return transform_of(checked(rigid_of(self)))

    def apply(self, double x, double y, double z):
        """A point of the child frame, in the parent frame."""
        cdef Point point = applied(rigid_of(self), Point(x, y, z))
        return point.x, point.y, point.z

    def apply_to_all(self, points):
        """An array of points, whose last axis is x, y, z."""
        cdef Rigid rigid = rigid_of(self)
        cdef Point point
        cdef Py_ssize_t i
        moved = np.array(points, np.float64, order="C")
        if moved.shape[moved.ndim - 1:] != (3,):
            raise ValueError(f"points must have three coordinates each, not the shape {moved.shape}")
        cdef double[:, ::1] rows = moved.reshape(-1, 3)
        for i in range(rows.shape[0]):
            point = applied(rigid, Point(rows[i, 0], rows[i, 1], rows[i, 2]))
            rows[i, 0], rows[i, 1], rows[i, 2] = point.x, point.y, point.z
        return moved

    def __matmul__(self, inner):
        return transform_of(composed(rigid_of(self), rigid_of(inner)))

    def inverse(self):
        return transform_of(inverted(rigid_of(self)))

    def towards(self, end, double fraction):
        """Part of the way to `end`, along a straight line and the shortest rotation."""
        return transform_of(interpolated(rigid_of(self), rigid_of(end), fraction))


cdef Rigid rigid_of(transform) except *:
    x, y, z, qx, qy, qz, qw = transform
    return Rigid(x, y, z, qx, qy, qz, qw)


cdef object transform_of(Rigid rigid):
    return tuple.__new__(Transform, (rigid.x, rigid.y, rigid.z, rigid.qx, rigid.qy, rigid.qz, rigid.qw))


cdef Rigid checked(Rigid rigid) except *:
    """The core's slower check sees only the unusual ones."""
    cdef double norm = sqrt(half_angle_cosine(rigid, rigid))
    if not (0.5 < norm < 2 and fabs(rigid.x) + fabs(rigid.y) + fabs(rigid.z) < MAX_COORDINATE):
        unusual = transform_of(rigid)
        return rigid_of(Transform.of(Pose(unusual.position, unusual.orientation)))
    if fabs(norm - 1) <= UNIT_TOLERANCE:
        return rigid
    return Rigid(
        rigid.x, rigid.y, rigid.z, rigid.qx / norm, rigid.qy / norm, rigid.qz / norm, rigid.qw / norm
    )
