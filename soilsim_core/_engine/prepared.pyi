import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from .features import Features

@disjoint_base
class PreparedMesh:
    @property
    def vertices(self) -> NDArray[np.float64]: ...
    @property
    def faces(self) -> NDArray[np.int64]: ...
    def __init__(
        self, vertices: NDArray[np.float64], faces: NDArray[np.int64], features: Features, cell_size: float
    ) -> None: ...
