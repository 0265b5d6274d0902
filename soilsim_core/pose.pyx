"""`Pose`: a position and an orientation, and the check of a path of them."""

cimport cython
from libc.math cimport fabs, sqrt

from ._support.arguments cimport numbers

import numpy as np

from . import limits
from ._support.memory import require_spare_memory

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

    def __reduce__(self):
        return type(self), (self.position, self.orientation)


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
    rows = np.array(values, dtype=np.float64)
    if rows.ndim != 2 or rows.shape[1] != 7:
        raise ValueError(f"the path of {name!r} must be rows of x, y, z, qx, qy, qz, qw, not {rows.shape}")
    require_spare_memory()
    refuse_rows(name, rows, (~(abs(rows.ravel()) <= limits.MAX_COORDINATE)).nonzero()[0] // 7)
    x, y, z, w = rows.T[3:]
    norms = np.sqrt(x * x + y * y + z * z + w * w)
    (not_unit,) = (abs(norms - 1) > UNIT_TOLERANCE).nonzero()
    if len(not_unit):
        refuse_rows(name, rows, (norms < SHORTEST_QUATERNION).nonzero()[0])
        rows[not_unit, 3:] /= norms[not_unit, None]
    return rows


cdef refuse_rows(name, rows, suspects):
    for index in suspects.tolist():
        try:
            Pose(rows[index, :3], rows[index, 3:])
        except ValueError as error:
            raise ValueError(f"row {index} of the path of {name!r}: {error}") from None
