import numpy as np
from numpy.typing import NDArray

def simplify(
    vertices: NDArray[np.float64], faces: NDArray[np.int64], cell_size: float
) -> tuple[NDArray[np.float64], NDArray[np.int64]]: ...
