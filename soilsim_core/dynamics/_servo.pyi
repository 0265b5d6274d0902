from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..machines import Joint

@disjoint_base
class Servo:
    state: list[float]
    @property
    def joint(self) -> Joint: ...
    def __init__(
        self, joint: Joint, place: int, position: float, stiffness: float, inertia: float
    ) -> None: ...
    def go_to(self, position: float, speed: float) -> None: ...
    def run(self, speed: float) -> None: ...

@disjoint_base
class Controller:
    def __init__(self, servos: list[Servo], data: Any, last_qvel: NDArray[np.float64]) -> None: ...
    def advance(self, step: float) -> None: ...
