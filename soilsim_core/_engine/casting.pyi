import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..pose import Pose
from .engine import Engine

@disjoint_base
class Solid:
    def __init__(self, vertices: NDArray[np.float64], faces: NDArray[np.int64]) -> None: ...

def cast(
    engine: Engine,
    origins: NDArray[np.float64],
    directions: NDArray[np.float64],
    min_range: float,
    max_range: float,
    bodies: list[Solid | None],
    props: list[tuple[Solid, Pose, int]],
    is_detailed: bool,
) -> tuple[NDArray[np.float64], NDArray[np.int8], NDArray[np.int32], NDArray[np.float64]]: ...
