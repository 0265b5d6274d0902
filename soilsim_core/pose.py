"""`Pose`: a position and an orientation, and the check of a path of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._support.arguments import numbers
from ._support.memory import require_spare_memory
from .limits import MAX_COORDINATE

_SHORTEST_QUATERNION = 1e-6
_UNIT_TOLERANCE = 1e-12  # within it a quaternion is left alone, so that normalising twice changes nothing


@dataclass(frozen=True, slots=True, init=False)
class Pose:
    """A position in metres, and an orientation as a quaternion x, y, z, w, which is normalised."""

    position: tuple[float, ...]
    orientation: tuple[float, ...]

    def __init__(
        self, position: Iterable[float], orientation: Iterable[float] = (0.0, 0.0, 0.0, 1.0)
    ) -> None:
        object.__setattr__(self, "position", numbers("position", position, 3))
        x, y, z, w = quaternion = numbers("orientation", orientation, 4)
        norm = math.sqrt(x * x + y * y + z * z + w * w)
        if norm < _SHORTEST_QUATERNION:
            raise ValueError("orientation is a zero quaternion; no rotation is (0, 0, 0, 1)")
        if abs(norm - 1) > _UNIT_TOLERANCE:
            quaternion = x / norm, y / norm, z / norm, w / norm
        object.__setattr__(self, "orientation", quaternion)


def pose_rows(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Rows of x, y, z, qx, qy, qz, qw, checked and normalised as `Pose` would."""
    rows = np.array(values, dtype=np.float64)
    if rows.ndim != 2 or rows.shape[1] != 7:
        raise ValueError(f"the path of {name!r} must be rows of x, y, z, qx, qy, qz, qw, not {rows.shape}")
    require_spare_memory()
    _refuse_rows(name, rows, (~(abs(rows.ravel()) <= MAX_COORDINATE)).nonzero()[0] // 7)
    x, y, z, w = rows.T[3:]
    norms = np.sqrt(x * x + y * y + z * z + w * w)
    (not_unit,) = (abs(norms - 1) > _UNIT_TOLERANCE).nonzero()
    if len(not_unit):
        _refuse_rows(name, rows, (norms < _SHORTEST_QUATERNION).nonzero()[0])
        rows[not_unit, 3:] /= norms[not_unit, None]
    return rows


def _refuse_rows(name: str, rows: NDArray[np.float64], suspects: NDArray[np.intp]) -> None:
    for index in suspects.tolist():
        try:
            Pose(rows[index, :3], rows[index, 3:])
        except ValueError as error:
            raise ValueError(f"row {index} of the path of {name!r}: {error}") from None
