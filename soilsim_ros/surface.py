"""Grids of corners as triangles."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# A plain square of this many cells a side becomes two triangles.
_BLOCK = 8
# The corners of a square run anticlockwise from its south-west. These split it along either diagonal.
_RISING, _FALLING = [0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3]


def grid_faces(heights: Floats, shades: Floats | None = None) -> Indices:
    """(n, 3) indices into the flattened grid, anticlockwise from above. None is of a hole, which is NaN.

    Given `shades`, squares are merged where both `heights` and `shades` are constant.
    """
    nx, ny = heights.shape
    if min(nx, ny) < 2:
        return np.empty((0, 3), np.intp)
    same_shade = False if shades is None else _constant_cells(shades)
    plain = _whole_blocks(_constant_cells(heights) & same_shade)
    rows, columns = _block_edges(nx), _block_edges(ny)
    block_i, block_j = plain.nonzero()
    cell_i, cell_j = (~plain).repeat(np.diff(rows), axis=0).repeat(np.diff(columns), axis=1).nonzero()
    west, east = (ny * np.concatenate([rows[block_i + far], cell_i + far]) for far in (0, 1))
    south, north = (np.concatenate([columns[block_j + far], cell_j + far]) for far in (0, 1))
    squares = np.array([west + south, east + south, east + north, west + north])
    z = heights.take(squares)
    # The more level diagonal follows a wall, where the other would cut teeth into it.
    rising, falling = abs(z[0] - z[2]), abs(z[1] - z[3])
    faces = np.where((rising <= falling) | np.isnan(falling), squares[_RISING], squares[_FALLING])
    faces = faces.T.reshape(-1, 3)
    return faces[~np.isnan(heights.take(faces)).any(axis=1)] if np.isnan(z).any() else faces


def grid_corners(x: Floats, y: Floats, heights: Floats) -> Floats:
    """(nx, ny, 3)."""
    corners = np.empty((*heights.shape, 3))
    corners[..., 0], corners[..., 1], corners[..., 2] = x[:, None], y, heights
    return corners


def slopes(x: Floats, y: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The rise for each metre along x and along y. It is 0 beside a hole."""
    return _slope(x, heights), _slope(y, heights.T).T


def _slope(x: Floats, heights: Floats) -> Floats:
    index = np.arange(len(x))
    before, after = np.maximum(index - 1, 0), np.minimum(index + 1, len(x) - 1)
    slope = (heights[after] - heights[before]) / (x[after] - x[before])[:, None]
    return np.where(np.isnan(slope), 0.0, slope)


def _block_edges(count: int) -> Indices:
    return np.minimum(np.arange(0, count + _BLOCK - 1, _BLOCK), count - 1)


def _constant_cells(values: Floats) -> NDArray[np.bool_]:
    corner = values[:-1, :-1]
    return np.asarray((corner == values[1:, :-1]) & (corner == values[:-1, 1:]) & (corner == values[1:, 1:]))


def _whole_blocks(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The blocks in which every cell is true."""
    for axis in (1, 0):
        cells = np.logical_and.reduceat(cells, np.arange(0, cells.shape[axis], _BLOCK), axis=axis)
    return cells
