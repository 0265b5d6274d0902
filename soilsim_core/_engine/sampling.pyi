from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..pose import Pose
from .engine import Engine

__pyx_capi__: dict[str, object]  # what the other compiled modules cimport

def height_map(
    engine: Engine, place: Pose | str, shape: Iterable[int], spacing: float, center: Iterable[float]
) -> NDArray[np.float64]: ...
