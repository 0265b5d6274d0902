"""The site as a simulation starts: its grid, its heights and its place on the map."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._sites.coordinates.grid import Bounds, Grid, Window, checked_bounds, checked_cell_size
from ._sites.formats.by_suffix import open_site, write_site
from ._sites.gridding.points import grid_points, refuse_degrees, usable
from ._sites.gridding.raster import Pieces, Raster
from ._sites.gridding.resample import resample
from ._sites.options import Options, Origin, checked_classes, checked_origin
from ._sites.relief import QUANTA, Levels, Relief
from ._support.arguments import checked_window, number, numbers
from ._support.files import AnyPath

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
        cls,
        heights: ArrayLike,
        cell_size: float,
        center: Iterable[float] = (0.0, 0.0),
        *,
        bounds: Iterable[float] | None = None,
        origin: Origin = None,
        fill_holes: bool = False,
    ) -> Terrain:
        """`heights[i, j]` is at `x[i]`, `y[j]`. NaN and masked cells are holes. See `load` for the rest.

        >>> Terrain.from_heights([[1.0, 2.0], [3.0, -9999]], cell_size=0.5).heights().tolist()
        [[1.0, 2.0], [3.0, nan]]
        """
        (x, y), step = numbers("center", center, 2), checked_cell_size(cell_size)
        raster = Raster.of_array(np.asanyarray(heights), (x, y), (step, step), None)
        return cls._build(*resample(raster, None, _bounds(bounds)), None, checked_origin(origin), fill_holes)

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        cell_size: float | None = None,
        *,
        bounds: Iterable[float] | None = None,
        origin: Origin = None,
        fill_holes: bool = False,
        max_gap: float | None = None,
    ) -> Terrain:
        """The ground through rows of x, y, z. Those that are not finite are skipped. See `load`."""
        options, zero = Options(cell_size, _bounds(bounds), max_gap=max_gap), checked_origin(origin)
        rows = usable(np.asanyarray(points))
        refuse_degrees(rows)
        return cls._build(*grid_points(rows, options), None, zero, fill_holes)

    @classmethod
    def load(
        cls,
        path: AnyPath,
        *,
        cell_size: float | None = None,
        bounds: Iterable[float] | None = None,
        origin: Origin = None,
        fill_holes: bool = False,
        crs: str | None = None,
        unit: str | None = None,
        height_unit: str | None = None,
        nodata: float | None = None,
        height_range: Iterable[float] | None = None,
        max_gap: float | None = None,
        classes: Iterable[int] | None = None,
        columns: str | None = None,
        decimal: str | None = None,
        size: Iterable[float] | None = None,
        surface: str | None = None,
    ) -> Terrain:
        """Read a raster, a point cloud or a surface of triangles, in the format that the name gives.

        Rasters are GeoTIFF, ESRI ASCII, PNG, BMP or .npy. Points are LAS, LAZ, PLY, PCD or x, y, z text.
        Surfaces are LandXML, DXF or PLY.

        Args:
            cell_size: The side of the site's cells. With no `size`, also of a heightmap's pixels.
            bounds: The part to read, in the survey's coordinates and in metres.
            origin: The survey's coordinates of the simulator's (0, 0, 0), or "center".
            fill_holes: Stretch ground over missing data.
            crs: WKT or "EPSG:n", in place of the file's own.
            unit: Of a file's x, y and z: "m", "cm", "mm", "in", "ft" or "us-ft".
            height_unit: Of z alone.
            nodata: One more value that means a hole.
            height_range: The heights of black and of white in a picture.
            max_gap: The longest distance to bridge between points.
            classes: The LAS classes that are ground.
            columns: A letter for each column of text, such as "PNEZD".
            decimal: The decimal mark of text.
            size: The metres along x and y that a heightmap covers, if its file does not say.
            surface: The LandXML surface or DXF layer to read, or several with commas between.
        """
        options = Options(
            cell_size=cell_size,
            bounds=_bounds(bounds),
            crs=crs,
            unit=unit,
            height_unit=height_unit,
            nodata=nodata,
            height_range=None if height_range is None else numbers("height_range", height_range, 2),
            max_gap=max_gap,
            classes=None if classes is None else checked_classes(classes),
            columns=columns,
            decimal=decimal,
            size=None if size is None else numbers("size", size, 2),
            surface=surface,
        )
        zero = checked_origin(origin)
        with open_site(Path(path), options) as (grid, pieces, crs):
            return cls._build(grid, pieces, crs, zero, fill_holes)

    def save(self, path: AnyPath) -> None:
        """Write a GeoTIFF or a .npy file, in the survey's coordinates: with `origin` added back."""
        write_site(
            Path(path), self._survey_grid, lambda window: self.heights(window) + self.origin[2], self.crs
        )

    def resampled(self, cell_size: float | None = None, bounds: Iterable[float] | None = None) -> Terrain:
        """The same ground on other cells, or a part of it. These `bounds` are the simulator's."""
        step, options = self.cell_size, Options(cell_size, _bounds(bounds))
        raster = Raster(self.shape, self.heights, self.center, (step, 0.0), (0.0, step))
        grid, pieces = resample(raster, options.cell_size, options.bounds)
        relief = Relief.from_tiles(grid.shape, grid.cell_size / QUANTA, pieces)
        return self._assemble(grid, relief, self.origin, self.crs)

    def filled(self) -> Terrain:
        """The same ground, with a smooth sheet stretched over its holes."""
        return self._assemble(self._grid, self._relief.filled(), self.origin, self.crs)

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
        return self._relief.metres(self._relief.levels[checked_window(window)], self.cell_size / QUANTA)

    def __repr__(self) -> str:
        if self._relief.is_flat:
            return f"Terrain.flat(size={self.size}, cell_size={self.cell_size}, center={self.center})"
        nx, ny = self.shape
        return f"<Terrain of {nx} by {ny} cells, cell_size={self.cell_size}, center={self.center}>"

    @property
    def _survey_grid(self) -> Grid:
        """Its cells in the survey's coordinates."""
        (x, y), (east, north, _) = self.center, self.origin
        return replace(self._grid, center=(x + east, y + north))

    @classmethod
    def _build(
        cls, grid: Grid, pieces: Pieces, crs: str | None, origin: tuple[float, ...] | None, fill_holes: bool
    ) -> Terrain:
        """From heights in the survey's coordinates. Without an `origin`, it is the middle of the ground."""
        east, north, up = origin or (*grid.center, 0.0)
        quantum = grid.cell_size / QUANTA
        if up:
            pieces = ((window, heights - up) for window, heights in pieces)
        relief = Relief.from_tiles(grid.shape, quantum, pieces)
        if fill_holes:
            relief = relief.filled()
        if origin is None:
            middle = relief.middle_level()
            up, relief = middle * quantum + relief.datum, replace(relief, datum=-middle * quantum)
        grid = replace(grid, center=(grid.center[0] - east, grid.center[1] - north))
        return cls._assemble(grid, relief, (east, north, up), crs)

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


def _bounds(bounds: Iterable[float] | None) -> Bounds | None:
    return None if bounds is None else checked_bounds(bounds)
