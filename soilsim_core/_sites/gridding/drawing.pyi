from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

STRIP_CELLS: int

def draw(
    points: NDArray[np.float64], corners: NDArray[np.int32], window: tuple[slice, slice]
) -> Iterator[tuple[tuple[slice, slice], NDArray[np.float64], NDArray[np.float64]]]: ...
