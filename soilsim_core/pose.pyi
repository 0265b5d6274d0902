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

def pose_rows(name: str, values: ArrayLike) -> NDArray[np.float64]: ...
