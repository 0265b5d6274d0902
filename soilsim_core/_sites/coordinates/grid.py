"""Work out where a site's cells lie."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._support.arguments import number, numbers
from ...limits import MAX_CELL_SIZE, MAX_CELLS, MAX_CELLS_PER_SIDE, MIN_CELL_SIZE

Window = tuple[slice, slice]
Bounds = tuple[float, float, float, float]

SLACK = 1e-5  # cells: nearer than this to an edge is on it, whatever the rounding
TILE = 256  # cells a side


@dataclass(frozen=True)
class Grid:
    """Square cells. One past the limits cannot be made, so make it before its array."""

    shape: tuple[int, int]
    cell_size: float
    center: tuple[float, float]

    def __post_init__(self) -> None:
        checked_cell_size(self.cell_size)
        numbers("center", self.center, 2)
        nx, ny = self.shape
        if min(nx, ny) < 1:
            raise ValueError(
                f"size must be at least one cell of {self.cell_size:g} m each way, not {self.size}"
            )
        if nx * ny > MAX_CELLS or max(nx, ny) > MAX_CELLS_PER_SIDE:
            raise ValueError(
                f"a site of {self.size[0]:g} by {self.size[1]:g} m at cell_size {self.cell_size:g} needs "
                f"{nx:,} by {ny:,} cells; "
                f"the limits are {MAX_CELLS_PER_SIDE:,} a side and {MAX_CELLS:,} in all"
            )

    @property
    def size(self) -> tuple[float, float]:
        return self.shape[0] * self.cell_size, self.shape[1] * self.cell_size

    @property
    def bounds(self) -> Bounds:
        (x, y), (length, width) = self.center, self.size
        return x - length / 2, y - width / 2, x + length / 2, y + width / 2

    def offsets(self, axis: int) -> NDArray[np.float64]:
        """From the site's middle to the cells' middles."""
        count = self.shape[axis]
        return (np.arange(count, dtype=np.float64) - (count - 1) / 2) * self.cell_size

    def centres(self, axis: int) -> NDArray[np.float64]:
        return self.center[axis] + self.offsets(axis)

    def window(self, bounds: Bounds) -> Window:
        def span(axis: int) -> slice:
            count = self.shape[axis]
            low, high = ((edge - self.center[axis]) / self.cell_size + count / 2 for edge in bounds[axis::2])
            start, stop = math.floor(low + SLACK), math.ceil(high - SLACK)
            if start >= stop:  # a line or a point on an edge between cells, or on the site's own
                start = min(start, count - 1) if low < count + SLACK else start
                stop = start + 1
            return slice(min(max(start, 0), count), min(max(stop, 0), count))

        return span(0), span(1)


def grid_over(bounds: Bounds, cell_size: float, center: tuple[float, float] | None = None) -> Grid:
    """The nearest whole number of cells. An exact `center` saves rounding it anew."""
    left, bottom, right, top = bounds
    shape = round((right - left) / cell_size), round((top - bottom) / cell_size)
    try:
        return Grid(shape, cell_size, center or ((left + right) / 2, (bottom + top) / 2))
    except ValueError as error:
        raise ValueError(
            f"{error}. It spans {_spelled(bounds)}: pass other bounds or another cell_size"
        ) from None


def refuse_if_apart(bounds: Bounds, survey: Bounds) -> None:
    if any(bounds[axis] >= survey[axis + 2] or bounds[axis + 2] <= survey[axis] for axis in (0, 1)):
        raise ValueError(
            f"bounds {_spelled(bounds)} miss the survey, which in metres spans {_spelled(survey)}"
        )


def _spelled(bounds: Bounds) -> str:
    return f"({', '.join(f'{edge:.10g}' for edge in bounds)})"


def checked_cell_size(cell_size: float) -> float:
    return number("cell_size", cell_size, MIN_CELL_SIZE, MAX_CELL_SIZE)


def checked_bounds(bounds: Iterable[float]) -> Bounds:
    left, bottom, right, top = numbers("bounds", bounds, 4)
    if left > right or bottom > top:
        raise ValueError(
            f"bounds must be least x, least y, greatest x, greatest y, not {(left, bottom, right, top)}"
        )
    return left, bottom, right, top


def tiles(shape: tuple[int, ...], side: int = TILE) -> Iterator[Window]:
    """Windows that cover `shape`, so that work on a large site needs only small temporaries.

    They run from the north, as the rows of an image do: a PNG can only be decoded in that order.
    """
    for j in reversed(range(0, shape[1], side)):
        for i in range(0, shape[0], side):
            yield slice(i, min(i + side, shape[0])), slice(j, min(j + side, shape[1]))
