"""Choose the cells of a site that go into a map: all, a thinned overview, or a window round a body."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soilsim_core import Terrain, Window

# A body's window moves in this many steps across its own size, so that a small move publishes nothing.
_STEPS_ACROSS = 8


class MapRegion(NamedTuple):
    """Some of a site's cells, by their indices along x and y. Both have the same step."""

    terrain: Terrain
    rows: range
    columns: range

    @classmethod
    def of(cls, terrain: Terrain, window: Window) -> MapRegion:
        nx, ny = terrain.shape
        return cls(terrain, range(nx)[window[0]], range(ny)[window[1]])

    @classmethod
    def whole(cls, terrain: Terrain, max_cells: int) -> MapRegion:
        """Every cell or, if those are too many, every second, every third and so on."""
        nx, ny = terrain.shape
        step = max(math.isqrt(nx * ny // max_cells), 1)
        while math.ceil(nx / step) * math.ceil(ny / step) > max_cells:
            step += 1
        return cls(terrain, *(range((count - 1) % step // 2, count, step) for count in (nx, ny)))

    @classmethod
    def around(cls, terrain: Terrain, x: float, y: float, side: int) -> MapRegion:
        """A square of `side` cells a side, pushed back onto the site where it would stick out."""
        step = max(side // _STEPS_ACROSS, 1)

        def span(middle: float, edge: float, count: int) -> range:
            start = step * round(((middle - edge) / terrain.cell_size - side / 2) / step)
            start = max(min(start, count - side), 0)
            return range(start, min(start + side, count))

        return cls(terrain, *map(span, (x, y), terrain.bounds, terrain.shape))

    @property
    def window(self) -> Window:
        return _slice(self.rows), _slice(self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def cell_size(self) -> float:
        return self.terrain.cell_size * self.rows.step

    @property
    def size(self) -> tuple[float, float]:
        return len(self.rows) * self.cell_size, len(self.columns) * self.cell_size

    @property
    def center(self) -> tuple[float, float]:
        site = self.terrain
        x, y = (
            middle + (cells[0] + cells[-1] - (count - 1)) / 2 * site.cell_size
            for middle, cells, count in zip(site.center, (self.rows, self.columns), site.shape, strict=True)
        )
        return x, y

    def overlap(self, window: Window) -> tuple[Window, Window] | None:
        """The cells that it shares with a window of the site, as it and as the site number them."""
        i, j = _within(self.rows, window[0]), _within(self.columns, window[1])
        if not (rows := self.rows[i]) or not (columns := self.columns[j]):
            return None
        return (i, j), (_slice(rows), _slice(columns))

    def points(self, heights: NDArray[np.float32], x: float, y: float) -> NDArray[np.float32]:
        """(n, 3): the middle of each cell that is no hole, counted from (x, y)."""
        rows, columns = self.window
        points = np.empty((*self.shape, 3), np.float32)
        points[..., 0] = self.terrain.x[rows, None] - x
        points[..., 1] = self.terrain.y[columns] - y
        points[..., 2] = heights
        holes = np.isnan(points[..., 2]).ravel()
        return np.compress(~holes, points.reshape(-1, 3), axis=0) if holes.any() else points.reshape(-1, 3)


def _slice(cells: range) -> slice:
    return slice(cells.start, cells.stop, cells.step)


def _within(cells: range, span: slice) -> slice:
    """The places in `cells` of those that lie in `span`."""
    first, end = (len(range(cells.start, edge, cells.step)) for edge in (span.start, span.stop))
    return slice(first, end)
