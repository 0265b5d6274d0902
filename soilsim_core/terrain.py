"""The site as a simulation starts: its grid, its heights and its place on the map."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import number, numbers
from ._relief import QUANTA, Levels, Relief
from ._sites.grid import Grid, Window, checked_bounds, checked_cell_size, tiles

__all__ = ["Terrain", "Window"]


class Terrain:
    """The ground as a simulation starts. Nothing changes it once it is made."""

    _grid: Grid
    _relief: Relief
    _origin: tuple[float, float, float]
    _crs: str | None

    def __init__(self) -> None:
        raise TypeError("make a Terrain with Terrain.flat, from_heights, from_points or load")

    @classmethod
    def flat(cls, size: Iterable[float], cell_size: float, center: Iterable[float] = (0.0, 0.0)) -> Terrain:
        """Level ground at height 0. `size` is in metres along x and y, and is rounded to whole cells.

        >>> Terrain.flat(size=(4.0, 3.0), cell_size=0.5).shape
        (8, 6)
        """
        cell_size = checked_cell_size(cell_size)
        length, width = numbers("size", size, 2)
        x, y = numbers("center", center, 2)
        grid = Grid((round(length / cell_size), round(width / cell_size)), cell_size, (x, y))
        return cls._assemble(grid, Relief.flat(grid.shape), (0.0, 0.0, 0.0), None)

    @classmethod
    def from_heights(
        cls, heights: ArrayLike, cell_size: float, center: Iterable[float] = (0.0, 0.0)
    ) -> Terrain:
        """`heights[i, j]` is at `x[i]`, `y[j]`. NaN and masked cells are holes."""
        array = np.asanyarray(heights)
        if array.ndim != 2:
            raise ValueError(f"heights must have two dimensions, not shape {array.shape}")
        x, y = numbers("center", center, 2)
        grid = Grid((array.shape[0], array.shape[1]), checked_cell_size(cell_size), (x, y))
        pieces = ((w, np.ma.filled(array[w].astype(np.float64), np.nan)) for w in tiles(grid.shape))
        relief = Relief.from_tiles(grid.shape, grid.cell_size / QUANTA, pieces)
        return cls._assemble(grid, relief, (0.0, 0.0, 0.0), None)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of cells along x and along y."""
        return self._grid.shape

    @property
    def cell_size(self) -> float:
        return self._grid.cell_size

    @property
    def center(self) -> tuple[float, float]:
        return self._grid.center

    @property
    def size(self) -> tuple[float, float]:
        return self._grid.size

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The site's edges: least x, least y, greatest x, greatest y."""
        return self._grid.bounds

    @property
    def x(self) -> NDArray[np.float64]:
        """The cells' centres, ascending."""
        return self._grid.centres(0)

    @property
    def y(self) -> NDArray[np.float64]:
        """The cells' centres, ascending."""
        return self._grid.centres(1)

    @property
    def origin(self) -> tuple[float, float, float]:
        """The survey's coordinates, in metres, of the simulator's (0, 0, 0)."""
        return self._origin

    @property
    def crs(self) -> str | None:
        """The survey's coordinate reference system as WKT, if it named one."""
        return self._crs

    def window(self, bounds: Iterable[float]) -> Window:
        """The site's cells that `bounds` reaches into: least x, least y, greatest x, greatest y.

        >>> Terrain.flat(size=(4.0, 4.0), cell_size=0.5).window((0.0, -9.0, 0.7, -1.0))
        (slice(4, 6, None), slice(0, 2, None))
        """
        return self._grid.window(checked_bounds(bounds))

    def heights(self, window: Window | None = None) -> NDArray[np.float64]:
        """A copy of the ground in metres, or of a window of it. Holes are NaN."""
        if window is None:
            window = slice(None), slice(None)
        elif not (isinstance(window, tuple) and [type(part) for part in window] == [slice, slice]):
            raise TypeError(f"window must be two slices, as from terrain.window(bounds), not {window!r}")
        return self._relief.metres(self._relief.levels[window], self.cell_size / QUANTA)

    def __repr__(self) -> str:
        if self._relief.is_flat:
            return f"Terrain.flat(size={self.size}, cell_size={self.cell_size}, center={self.center})"
        nx, ny = self.shape
        return f"<Terrain of {nx} by {ny} cells, cell_size={self.cell_size}, center={self.center}>"

    @classmethod
    def _assemble(
        cls, grid: Grid, relief: Relief, origin: tuple[float, float, float], crs: str | None
    ) -> Terrain:
        terrain = object.__new__(cls)
        terrain._grid, terrain._relief, terrain._origin, terrain._crs = grid, relief, origin, crs
        return terrain

    def _with_levels(self, levels: Levels) -> Terrain:
        """The same site with other ground. It takes `levels` over, with no copy."""
        return self._restore(self._description(), levels)

    def _description(self) -> dict[str, Any]:
        """All but the levels, fit for JSON."""
        return {
            "shape": list(self.shape),
            "cell_size": self.cell_size,
            "center": list(self.center),
            "datum": self._relief.datum,
            "origin": list(self.origin),
            "crs": self.crs,
        }

    @classmethod
    def _restore(cls, description: Mapping[str, Any], levels: Levels | None) -> Terrain:
        """The reverse of `_description`, for data that may be damaged. Without `levels`, it is flat."""
        try:
            nx, ny = numbers("shape", description["shape"], 2)
            x, y = numbers("center", description["center"], 2)
            grid = Grid((int(nx), int(ny)), checked_cell_size(description["cell_size"]), (x, y))
            east, north, up = numbers("origin", description["origin"], 3)
            datum, crs = number("datum", description["datum"]), description["crs"]
        except (KeyError, TypeError) as error:
            raise ValueError(f"the terrain's description is damaged: {error}") from None
        if grid.shape != (nx, ny) or not isinstance(crs, str | None) or (levels is None and datum):
            raise ValueError(f"the terrain's description is damaged: {description}")
        if levels is None:
            return cls._assemble(grid, Relief.flat(grid.shape), (east, north, up), crs)
        if levels.dtype != np.int32 or levels.shape != grid.shape:
            raise ValueError(
                f"levels must be int32 of shape {grid.shape}, not {levels.dtype} of {levels.shape}"
            )
        return cls._assemble(grid, Relief.from_levels(levels, datum), (east, north, up), crs)
