"""Lay scattered points on cells: their mean where they crowd, and triangles where they are sparse.

Places here are in cells, with whole numbers at the cells' middles.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..coordinates.grid import TILE, Grid, Window
from .raster import Floats, Pieces
from .triangulation import draw, triangulate

BLOCK_POINTS = 250_000  # a site is split until its blocks have no more, which bounds time and memory
RIM_POINTS = 20_000  # and a tenth more, from around a block, so that triangles run on across its edges
RIM_CELLS = 3
FARTHEST = 2**24  # cells; it keeps a cell's number within 64 bits


def surface(points: Floats, grid: Grid, max_gap: float | None) -> Pieces:
    x, y = ((points[:, axis] - grid.centres(axis)[0]) / grid.cell_size for axis in (0, 1))
    gap = None if max_gap is None else max_gap / grid.cell_size
    whole = slice(0, grid.shape[0]), slice(0, grid.shape[1])
    for block, near in _blocks(whole, np.stack([x, y, points[:, 2]]), max(RIM_CELLS, gap or 0)):
        if near.size:
            yield from _block_surface(block, near, gap)


def _blocks(block: Window, points: Floats, rim: float) -> Iterator[tuple[Window, Floats]]:
    """Each block with the points in and around it, as rows of x, y and z."""
    i, j = block
    x, y, _ = points
    outside = np.maximum(np.maximum(i.start - x, x - (i.stop - 1)), np.maximum(j.start - y, y - (j.stop - 1)))
    count = int(np.count_nonzero(outside <= 0.5))
    last = min(count + count // 10 + RIM_POINTS, len(outside) - 1)
    reach = max(rim, np.partition(outside, last)[last]) if len(outside) else rim
    points = points.compress(outside <= min(reach, FARTHEST), axis=1)
    del outside
    length, width = i.stop - i.start, j.stop - j.start
    if count <= BLOCK_POINTS or max(length, width) < 8 * rim:
        yield block, points
    elif length > width:
        for half in (slice(i.start, i.start + length // 2), slice(i.start + length // 2, i.stop)):
            yield from _blocks((half, j), points, rim)
    else:
        for half in (slice(j.start, j.start + width // 2), slice(j.start + width // 2, j.stop)):
            yield from _blocks((i, half), points, rim)


def _block_surface(block: Window, points: Floats, gap: float | None) -> Pieces:
    cells, means, beside = _cell_means(points)
    crowded, heights = _crowded_heights(cells, means, beside)
    # Triangles are needed only up to a cell's width into the crowd.
    buried = crowded & crowded[beside].all(0)
    triangles = triangulate(means[:, ~buried].T, gap, int(buried.sum()))
    along_i, along_j = block
    rows = max(1, 4 * TILE**2 // (along_j.stop - along_j.start))
    in_block = (cells[1] >= along_j.start) & (cells[1] < along_j.stop)
    for start in range(along_i.start, along_i.stop, rows):
        strip = slice(start, min(start + rows, along_i.stop)), along_j
        piece = draw(triangles, strip)
        here = np.arange(*np.searchsorted(cells[0], (start, strip[0].stop)))
        here = here[in_block[here]]
        place = cells[0, here] - start, cells[1, here] - along_j.start
        piece[place] = np.where(crowded[here] | np.isnan(piece[place]), heights[here], piece[place])
        yield strip, piece


def _cell_means(points: Floats) -> tuple[NDArray[np.int64], Floats, NDArray[np.intp]]:
    """The cells with points, in order; their mean points; and their four neighbours' indices, or -1."""
    i, j = np.floor(points[:2] + 0.5).astype(np.int64)
    stride = j.max() - j.min() + 2
    keys, owner, counts = np.unique(i * stride + (j - j.min()), return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(owner, row) for row in points]) / counts
    wanted = keys + np.array([[stride], [-stride], [1], [-1]])
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return (
        np.stack([keys // stride, keys % stride + j.min()]),
        means,
        np.where(keys[found] == wanted, found, -1),
    )


def _crowded_heights(
    cells: NDArray[np.int64], means: Floats, beside: NDArray[np.intp]
) -> tuple[NDArray[np.bool_], Floats]:
    """Which cells have points on all sides, and each cell's height.

    A mean point is off its cell's middle, so on a slope its height is too. The neighbours give that slope.
    """
    east, west, north, south = beside
    (ax, ay, az), (bx, by, bz) = means[:, east] - means[:, west], means[:, north] - means[:, south]
    area = ax * by - ay * bx
    crowded = (beside >= 0).all(0) & (area > 1)
    dx, dy = cells - means[:2]
    rise = (az * by - ay * bz) * dx + (ax * bz - az * bx) * dy
    heights = means[2] + np.divide(rise, area, out=np.zeros_like(rise), where=crowded)
    around = np.vstack([means[2][beside], means[2]])
    return crowded, heights.clip(around.min(0), around.max(0))  # no overshoot at the foot of a wall
