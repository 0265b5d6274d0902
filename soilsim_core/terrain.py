"""The site, and the one home of its grid's arithmetic."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ._arguments import number, numbers
from .limits import MAX_CELL_SIZE, MAX_CELLS, MAX_CELLS_PER_SIDE, MIN_CELL_SIZE


class Terrain:
    """The ground as a simulation starts. Make one with `Terrain.flat`; nothing changes it afterwards."""

    _shape: tuple[int, int]
    _cell_size: float
    _center: tuple[float, float]

    def __init__(self) -> None:
        raise TypeError("make a Terrain with Terrain.flat(size, cell_size)")

    @classmethod
    def flat(cls, size: Iterable[float], cell_size: float, center: Iterable[float] = (0.0, 0.0)) -> Terrain:
        """Level ground at height 0. `size` is in metres along x and y, and is rounded to whole cells.

        >>> Terrain.flat(size=(4.0, 3.0), cell_size=0.5).shape
        (8, 6)
        """
        cell_size = number("cell_size", cell_size, MIN_CELL_SIZE, MAX_CELL_SIZE)
        length, width = numbers("size", size, 2)
        center_x, center_y = numbers("center", center, 2)
        nx, ny = round(length / cell_size), round(width / cell_size)
        if min(nx, ny) < 1:
            raise ValueError(
                f"size must be at least one cell of {cell_size:g} m each way, not {(length, width)}"
            )
        if nx * ny > MAX_CELLS or max(nx, ny) > MAX_CELLS_PER_SIDE:
            raise ValueError(
                f"size {(length, width)} at cell_size {cell_size:g} needs {nx:,} by {ny:,} cells; "
                f"the limits are {MAX_CELLS_PER_SIDE:,} a side and {MAX_CELLS:,} in all"
            )
        terrain = object.__new__(cls)
        terrain._shape, terrain._cell_size, terrain._center = (nx, ny), cell_size, (center_x, center_y)
        return terrain

    @property
    def shape(self) -> tuple[int, int]:
        """The number of cells along x and along y."""
        return self._shape

    @property
    def cell_size(self) -> float:
        return self._cell_size

    @property
    def center(self) -> tuple[float, float]:
        return self._center

    @property
    def size(self) -> tuple[float, float]:
        return self.shape[0] * self.cell_size, self.shape[1] * self.cell_size

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The site's edges: least x, least y, greatest x, greatest y."""
        (x, y), (length, width) = self.center, self.size
        return x - length / 2, y - width / 2, x + length / 2, y + width / 2

    @property
    def x(self) -> NDArray[np.float64]:
        """The cells' centres, ascending."""
        return self._centres(0)

    @property
    def y(self) -> NDArray[np.float64]:
        """The cells' centres, ascending."""
        return self._centres(1)

    def _centres(self, axis: int) -> NDArray[np.float64]:
        count = self.shape[axis]
        return self.center[axis] + (np.arange(count, dtype=np.float64) - (count - 1) / 2) * self.cell_size

    def __repr__(self) -> str:
        return f"Terrain.flat(size={self.size}, cell_size={self.cell_size}, center={self.center})"
