"""Triangulate a grid of heights, and merge the triangles where that does not show."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# A plain square of this many cells a side becomes two triangles. It is a power of two.
_BLOCK = 8
# The corners of a square run anticlockwise from its south-west. These split it along either diagonal.
_RISING, _FALLING = [0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3]
_ALWAYS, _NEVER = -2, -1  # in place of a point: the two entries that follow those of the points that split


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
        merged, cells = _merge(
            np.concatenate([heights[None], np.atleast_3d(shades).transpose(2, 0, 1)]), tolerance
        )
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
    x, heights = (np.concatenate([each[:1], each, each[-1:]]) for each in (x, heights))
    slope: Floats = (heights[2:] - heights[:-2]) / (x[2:] - x[:-2])[:, None]
    slope[np.isnan(slope)] = 0.0
    return slope


def _merge(values: Floats, tolerance: float) -> tuple[Indices, NDArray[np.bool_]]:
    """The faces of a right-triangulated irregular network, and the cells that it leaves whole.

    A triangle is halved at the middle of its long side while its error is too great. The triangle across
    that side shares the error, and so is halved too, which leaves no crack.
    """
    layers, nx, ny = values.shape
    network = _network(nx, ny)
    padded = np.full((layers, math.prod(network.shape)), np.nan)
    padded.reshape(layers, *network.shape)[:, :nx, :ny] = values
    first, second = (padded.take(end, axis=1) for end in network.ends)
    errors = abs((first + second) / 2 - padded).max(axis=0)  # by the middle of a long side
    errors[np.isnan(errors + padded.take(network.apexes).sum(axis=0))] = np.inf  # beside a hole
    for middles, those_of_halves in network.levels:
        errors[middles] += errors.take(those_of_halves).max(axis=0)
    splits = np.append(errors > tolerance, (True, False))
    kept = splits.take(network.made_at) & ~splits.take(network.halved_at)
    whole = kept.take(network.half_cells).all(axis=0)
    kept[network.half_cells] &= ~whole
    return network.faces.compress(kept, axis=0), whole


class _Network:
    """Every triangle that halving can make on a grid. Points count in a grid padded to whole blocks."""

    def __init__(self, nx: int, ny: int) -> None:
        self.shape = px, py = nx + (1 - nx) % _BLOCK, ny + (1 - ny) % _BLOCK
        *levels, smallest = _bisections(px, py)

        # For each point, the ends of the long side that it halves, and the apexes on either side of that.
        self.ends, self.apexes = np.tile(np.arange(px * py), (2, 2, 1))
        a, b, apex = np.hstack(levels)
        middle = (a + b) // 2
        self.ends[:, middle] = np.sort([a, b], axis=0)
        self.apexes[:, middle] = apex  # at the rim there is only one
        self.apexes[(a < b).astype(np.intp), middle] = apex
        # From small triangles to large: their middles, and the four middles of their halves.
        self.levels = [
            (each, (self.ends[:, None, each] + self.apexes[:, each]).reshape(4, -1) // 2)
            for each in (np.unique((level[0] + level[1]) // 2) for level in levels[-2::-1])
        ]

        # For each triangle on the grid, the points whose splits make it and halve it.
        i, j = np.divmod(np.hstack([*levels, smallest]).T, py)
        on_grid = ((i < nx) & (j < ny)).all(axis=1)
        made_at = np.concatenate([apex, smallest[2]])
        made_at[: levels[0].shape[1]] = _ALWAYS
        self.made_at = made_at[on_grid]
        self.halved_at = np.pad(middle, (0, smallest.shape[1]), constant_values=_NEVER)[on_grid]
        self.faces = (i * ny + j)[on_grid]  # in the grid as it was given
        halves = np.flatnonzero(self.halved_at == _NEVER)
        cells = (i.min(axis=1) * ny + j.min(axis=1))[on_grid][halves]
        self.half_cells = np.moveaxis(halves[cells.argsort()].reshape(nx - 1, ny - 1, 2), 2, 0).copy()


_network = lru_cache(maxsize=16)(_Network)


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
