from typing_extensions import disjoint_base

from ._machine import MachineSide
from ._soil import SoilSide

@disjoint_base
class Solver:
    def __init__(self, machine: MachineSide, soil: SoilSide) -> None: ...
    @property
    def solves(self) -> int: ...
    def step(self) -> None: ...
