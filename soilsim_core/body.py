"""A tool or a bed in a simulator."""

import numpy as np
from numpy.typing import NDArray

from ._engine.engine import Engine
from .pose import Pose
from .shapes import Mesh


class Body:
    """A live view of one body, from `Simulator.add_body` or `Simulator.bodies`."""

    def __init__(self, engine: Engine, name: str, shape: Mesh) -> None:
        self._engine, self._name, self._shape = engine, name, shape

    @property
    def name(self) -> str:
        return self._name

    @property
    def shape(self) -> Mesh:
        return self._shape

    @property
    def pose(self) -> Pose:
        row = self._engine.pose(self._name)
        return Pose(row[:3], row[3:])

    @property
    def payload_volume(self) -> float:
        """The room that the load takes, in m³."""
        return self._engine.payload_volume(self._name)

    def soil_points(self) -> NDArray[np.float64]:
        """The load's surface in the world frame, shape (n, 3): a point for each column of soil."""
        return self._engine.soil_points(self._name)

    def __repr__(self) -> str:
        return f"<Body {self._name!r} with {self.payload_volume:.4g} m³>"
