import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from .._engine.engine import Engine
from ..body import Label

@disjoint_base
class SoilSide:
    def __init__(
        self, engine: Engine, labels: list[Label], gravity: float, belt_speeds: NDArray[np.float64]
    ) -> None: ...
