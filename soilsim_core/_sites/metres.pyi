import numpy as np
from numpy.typing import NDArray

def in_metres(levels: NDArray[np.int32], quantum: float, datum: float) -> NDArray[np.float64]: ...
