"""Triangulate a grid of heights, and merge the triangles where that does not show."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# A plain square of this many cells a side becomes two triangles. It is a power of two.
_BLOCK = 8
# The corners of a square run anticlockwise from its south-west. These split it along either diagonal.
_RISING, _FALLING = [0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3]


def grid_faces(heights: Floats, shades: Floats | None = None, tolerance: float = 0.0) -> Indices:
    """(n, 3) indices into the flattened grid, anticlockwise from above. None is of a hole, which is NaN.

    Given `shades`, one or several for each corner, triangles are merged wherever that moves no height and no
    shade by more than `tolerance`.
    """
    nx, ny = heights.shape
    if min(nx, ny) < 2:
        return np.empty((0, 3), np.intp)
    if shades is None:
        merged, cells = np.empty((0, 3), np.intp), np.ones((nx - 1, ny - 1), bool)
    else:
        merged, cells = _merge(np.dstack([heights, shades]), tolerance)
    i, j = cells.nonzero()
    squares = np.add.outer((0, ny, ny + 1, 1), i * ny + j)
    z = heights.take(squares)
    # The more level diagonal follows a wall, where the other would cut teeth into it.
    rising, falling = abs(z[0] - z[2]), abs(z[1] - z[3])
    faces = np.where((rising <= falling) | np.isnan(falling), squares[_RISING], squares[_FALLING])
    faces = np.concatenate([merged, faces.T.reshape(-1, 3)])
    return faces[~np.isnan(heights.take(faces)).any(axis=1)] if np.isnan(heights).any() else faces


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


def _merge(values: Floats, tolerance: float) -> tuple[Indices, NDArray[np.bool_]]:
    """The faces of a right-triangulated irregular network, and the cells that it leaves whole.

    A triangle is halved at the middle of its long side while its error is too great. The triangle across
    that side shares the error, and so is halved too, which leaves no crack.
    """
    nx, ny, layers = values.shape
    px, py = (count + (1 - count) % _BLOCK for count in (nx, ny))
    padded = np.full((layers, px, py), np.nan)
    padded[:, :nx, :ny] = values.transpose(2, 0, 1)
    *levels, halves = _bisections(px, py)
    errors = np.zeros(px * py)  # by the middle of a long side; infinite beside a hole
    for depth, (a, b, apex) in enumerate(reversed(levels)):
        first, second, middle = (padded.reshape(layers, -1).take(k, axis=1) for k in (a, b, (a + b) // 2))
        error = np.nan_to_num(abs((first + second) / 2 - middle).max(axis=0), nan=np.inf)
        error[np.isnan(padded.take(apex))] = np.inf
        if depth:
            error += np.maximum(errors[(a + apex) // 2], errors[(b + apex) // 2])
        np.maximum.at(errors, (a + b) // 2, error)
    splits = errors > tolerance
    # A triangle's apex is the middle of its parent's long side.
    faces = [
        level[:, ~splits[(level[0] + level[1]) // 2] & (splits[level[2]] | (level is levels[0]))]
        for level in levels
    ]
    halves = halves[:, splits[halves[2]]]
    cell = (halves // py).min(axis=0) * py + (halves % py).min(axis=0)
    whole = np.bincount(cell, minlength=px * py) == 2
    i, j = np.divmod(np.hstack([*faces, halves[:, ~whole[cell]]]).T, py)
    on_grid = ((i < nx) & (j < ny)).all(axis=1)
    return (i * ny + j)[on_grid], whole.reshape(px, py)[: nx - 1, : ny - 1]


@lru_cache(maxsize=16)
def _bisections(nx: int, ny: int) -> list[Indices]:
    """From half blocks down to half cells, (3, n) corners: the ends of the long side, and the apex."""
    blocks = np.add.outer(np.arange(0, nx - 1, _BLOCK) * ny, np.arange(0, ny - 1, _BLOCK)).ravel()
    south_west, south_east, north_east, north_west = np.add.outer(
        _BLOCK * np.array([0, ny, ny + 1, 1]), blocks
    )
    levels = [np.hstack([[north_east, south_west, south_east], [south_west, north_east, north_west]])]
    for _ in range(2 * (_BLOCK.bit_length() - 1)):
        a, b, apex = levels[-1]
        levels.append(np.hstack([[apex, a, (a + b) // 2], [b, apex, (a + b) // 2]]))
    return levels
