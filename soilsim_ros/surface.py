"""The terrain as triangles, few enough to send and draw."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A level square of this many cells a side becomes two triangles.
_BLOCK = 16
# Beyond this, the surface is made from every second cell, every fourth, and so on.
MAX_TRIANGLES = 120_000


def surface_triangles(x: Floats, y: Floats, heights: Floats) -> Floats:
    """(n, 3, 3) corners, anticlockwise from above, of a surface through heights[i, j] at (x[i], y[j]).

    No triangle has a corner in a hole, which is NaN.
    """
    if min(heights.shape) < 2:
        return np.empty((0, 3, 3))
    while True:
        level = _level_blocks(heights)
        rough = ~level & ~_whole_blocks(np.isnan(heights[:-1, :-1]))
        if 2 * (np.sum(level) + np.sum(rough) * _BLOCK**2) <= MAX_TRIANGLES:
            break
        rows, columns = _edges(len(x), 2), _edges(len(y), 2)
        x, y, heights = x[rows], y[columns], heights[np.ix_(rows, columns)]

    rows, columns = _edges(len(x), _BLOCK), _edges(len(y), _BLOCK)
    block_i, block_j = np.nonzero(level)
    cell_i, cell_j = np.nonzero(np.repeat(np.repeat(rough, np.diff(rows), axis=0), np.diff(columns), axis=1))
    west, east = np.r_[rows[block_i], cell_i], np.r_[rows[block_i + 1], cell_i + 1]
    south, north = np.r_[columns[block_j], cell_j], np.r_[columns[block_j + 1], cell_j + 1]
    i = np.stack([west, east, east, west, east, west], axis=1)
    j = np.stack([south, south, north, south, north, north], axis=1)
    corners = np.stack([x[i], y[j], heights[i, j]], axis=-1).reshape(-1, 3, 3)
    return np.asarray(corners[~np.isnan(corners[:, :, 2]).any(axis=1)])


def _edges(count: int, step: int) -> NDArray[np.intp]:
    """Every `step`-th index, and the last."""
    return np.append(np.arange(0, count - 1, step), count - 1)


def _level_blocks(heights: Floats) -> NDArray[np.bool_]:
    corner = heights[:-1, :-1]
    level = (corner == heights[1:, :-1]) & (corner == heights[:-1, 1:]) & (corner == heights[1:, 1:])
    return _whole_blocks(level)


def _whole_blocks(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The blocks in which every cell is true."""
    for axis in (1, 0):
        cells = np.logical_and.reduceat(cells, np.arange(0, cells.shape[axis], _BLOCK), axis=axis)
    return cells
