from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

@disjoint_base
class MachineSide:
    def __init__(self, model: Any, data: Any, bodies: list[int]) -> None: ...
    def poses(self) -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]: ...
