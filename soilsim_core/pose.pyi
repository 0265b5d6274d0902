from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

@disjoint_base
@dataclass(frozen=True, init=False)
class Pose:
    """A position in metres, and an orientation as a quaternion x, y, z, w, which is normalised."""

    position: tuple[float, ...]
    orientation: tuple[float, ...]

    def __init__(
        self, position: Iterable[float], orientation: Iterable[float] = (0.0, 0.0, 0.0, 1.0)
    ) -> None: ...
    @staticmethod
    def from_angles(
        position: Iterable[float], roll: float = 0.0, pitch: float = 0.0, yaw: float = 0.0
    ) -> Pose: ...
    @staticmethod
    def from_matrix(matrix: ArrayLike) -> Pose: ...
    @property
    def axes(self) -> NDArray[np.float64]: ...
    def apply(self, point: Iterable[float]) -> tuple[float, float, float]: ...
    def __matmul__(self, other: Pose, /) -> Pose: ...
    def __rmatmul__(self, other: Pose, /) -> Pose: ...

def pose_rows(name: str, values: ArrayLike) -> NDArray[np.float64]: ...
def checked_poses(poses: NDArray[np.float64], where: str, name: str) -> NDArray[np.float64]: ...
