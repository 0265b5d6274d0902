"""`Pose`: a position and an orientation, and the check of a path of them."""

cimport cython
from libc.math cimport cos, fabs, sin, sqrt

from ._support.arguments cimport numbers

import numpy as np

from . import limits
from ._support.errors import blaming
from ._support.memory import require_spare_memory

cdef tuple X = (1.0, 0.0, 0.0), Y = (0.0, 1.0, 0.0), Z = (0.0, 0.0, 1.0)
cdef double SHORTEST_QUATERNION = 1e-6
# Within it a quaternion is left alone, so that normalising twice changes nothing.
cdef double UNIT_TOLERANCE = 1e-12


@cython.dataclasses.dataclass(frozen=True, init=False)
cdef class Pose:
    """Pose(position, orientation=(0, 0, 0, 1))

    A position in metres, and an orientation as a quaternion x, y, z, w, which is normalised.
    """

    def __init__(self, position, orientation=(0.0, 0.0, 0.0, 1.0)):
        self.position, self.orientation = numbers("position", position, 3), unit_quaternion(orientation)

    @staticmethod
    def from_angles(position, roll=0.0, pitch=0.0, yaw=0.0):
        """Turned about the fixed x, y and z axes in that order, in radians, as a URDF's `rpy` is."""
        cdef double x, y, z
        x, y, z = numbers("roll, pitch and yaw", (roll, pitch, yaw), 3)
        turn = product((0, sin(y / 2), 0, cos(y / 2)), (sin(x / 2), 0, 0, cos(x / 2)))
        return Pose(position, product((0, 0, sin(z / 2), cos(z / 2)), turn))

    @staticmethod
    def from_matrix(matrix):
        """From a 4 by 4 matrix of a rotation and a translation."""
        values = np.asarray(matrix, np.float64)
        if values.shape != (4, 4) or not is_rotation(values[:3, :3]):
            raise ValueError(f"matrix must be 4 by 4, with a rotation in its first three rows, not {matrix}")
        (a, b, c), (d, e, f), (g, h, i) = values[:3, :3].tolist()
        # Each row is the quaternion times one of its own parts. The longest is the least rounded.
        rows = np.array([
            (1 + a - e - i, b + d, c + g, h - f), (b + d, 1 - a + e - i, f + h, c - g),
            (c + g, f + h, 1 - a - e + i, d - b), (h - f, c - g, d - b, 1 + a + e + i),
        ])
        return Pose(values[:3, 3], rows[rows.diagonal().argmax()])

    @property
    def axes(self):
        """The matrix of its rotation, whose columns are its x, y and z axes."""
        turn = self.orientation
        return np.array(turned(turn, X) + turned(turn, Y) + turned(turn, Z)).reshape(3, 3).T

    def apply(self, point):
        """Where a point of its own frame is."""
        cdef double x, y, z
        x, y, z = turned(self.orientation, numbers("point", point, 3))
        return x + self.position[0], y + self.position[1], z + self.position[2]

    def __matmul__(self, other):
        """Where `other` is, if it is given in this pose's frame."""
        if not isinstance(other, Pose):
            return NotImplemented
        return Pose(self.apply(other.position), product(self.orientation, other.orientation))

    def __reduce__(self):
        return type(self), (self.position, self.orientation)


cdef bint is_rotation(matrix) except -1:
    return np.allclose(matrix @ matrix.T, np.eye(3), atol=1e-4) and np.linalg.det(matrix) > 0


cdef tuple product(tuple first, tuple second):
    cdef double a, b, c, d, x, y, z, w
    (a, b, c, d), (x, y, z, w) = first, second
    return (
        d * x + a * w + b * z - c * y, d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w, d * w - a * x - b * y - c * z,
    )


cdef tuple turned(tuple orientation, tuple vector):
    cdef double x, y, z, w, a, b, c
    (x, y, z, w), (a, b, c) = orientation, vector
    cdef double i = 2 * (y * c - z * b), j = 2 * (z * a - x * c), k = 2 * (x * b - y * a)
    return a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i


cdef tuple unit_quaternion(values):
    cdef double x, y, z, w
    x, y, z, w = quaternion = numbers("orientation", values, 4)
    cdef double norm = sqrt(x * x + y * y + z * z + w * w)
    if norm < SHORTEST_QUATERNION:
        raise ValueError("orientation is a zero quaternion; no rotation is (0, 0, 0, 1)")
    if fabs(norm - 1) > UNIT_TOLERANCE:
        return x / norm, y / norm, z / norm, w / norm
    return quaternion


def pose_rows(name, values):
    """Rows of x, y, z, qx, qy, qz, qw, checked and normalised as `Pose` would."""
    rows = np.array(values, dtype=np.float64, order="C")
    if rows.ndim != 2 or rows.shape[1] != 7:
        raise ValueError(f"the path of {name!r} must be rows of x, y, z, qx, qy, qz, qw, not {rows.shape}")
    require_spare_memory()
    return checked_poses(rows, "row {0} of the path of {name!r}", name)


def checked_poses(poses, str where, name):
    """In place, for a contiguous array of any shape that ends in 7. `where` is filled in for a bad one."""
    cdef double[:, ::1] rows = poses.reshape(-1, 7)
    cdef double most = limits.MAX_COORDINATE, norm
    cdef double* row
    cdef Py_ssize_t index, column
    cdef bint is_sound
    for index in range(rows.shape[0]):
        row = &rows[index, 0]
        norm = sqrt(row[3] * row[3] + row[4] * row[4] + row[5] * row[5] + row[6] * row[6])
        is_sound = norm >= SHORTEST_QUATERNION
        for column in range(7):
            is_sound &= fabs(row[column]) <= most
        if not is_sound:
            place = np.unravel_index(index, poses.shape[:poses.ndim - 1])
            with blaming(where.format(*place, name=name)):
                Pose(poses[place][:3], poses[place][3:])
        for column in range(3, 7 if fabs(norm - 1) > UNIT_TOLERANCE else 3):
            row[column] /= norm
    return poses
