"""Lay scattered points on cells: their mean where they crowd, and triangles where they are sparse.

Places here are in cells, with whole numbers at the cells' middles.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..coordinates.grid import Grid, Window
from .cell_means import CellMeans
from .drawing import draw
from .raster import Floats, Pieces
from .triangulation import triangulate

Cells = NDArray[np.int32]  # a row of i, a row of j, and a row of their numbers in the CellMeans

BLOCK_POINTS = 250_000  # mean points. A site is split until its blocks have no more, which bounds memory
RIM_POINTS = 20_000  # and a tenth more, from around a block, so that triangles run on across its edges
RIM_CELLS = 3


def surface(points: Floats, grid: Grid, max_gap: float | None) -> Pieces:
    held = CellMeans(points, (grid.centres(0)[0], grid.centres(1)[0]), grid.cell_size)
    gap = None if max_gap is None else max_gap / grid.cell_size
    whole = slice(0, grid.shape[0]), slice(0, grid.shape[1])
    cells = np.vstack([held.cells, np.arange(len(held.means), dtype=np.int32)])
    for block, near in _blocks(whole, cells, max(RIM_CELLS, gap or 0)):
        if near.size:
            yield from _block_surface(block, near, held, gap)


def _blocks(block: Window, cells: Cells, rim: float) -> Iterator[tuple[Window, Cells]]:
    """Each block with the cells in and around it."""
    i, j = block
    cells, count = _near(block, cells, rim)
    length, width = i.stop - i.start, j.stop - j.start
    if count <= BLOCK_POINTS or max(length, width) < 8 * rim:
        yield block, cells
    elif length > width:
        for half in (slice(i.start, i.start + length // 2), slice(i.start + length // 2, i.stop)):
            yield from _blocks((half, j), cells, rim)
    else:
        for half in (slice(j.start, j.start + width // 2), slice(j.start + width // 2, j.stop)):
            yield from _blocks((i, half), cells, rim)


def _near(block: Window, cells: Cells, rim: float) -> tuple[Cells, int]:
    """Those in the block and its rim, and how many are in the block."""
    outside = np.zeros(cells.shape[1], np.int32)
    for along, places in zip(block, cells, strict=False):
        np.maximum(outside, along.start - places, out=outside)
        np.maximum(outside, places - (along.stop - 1), out=outside)
    within = np.bincount(outside, minlength=1).cumsum()
    count = int(within[0])
    reach = max(rim + 0.5, int(np.searchsorted(within, count + count // 10 + RIM_POINTS)))
    return cells if reach >= len(within) - 1 else cells.compress(outside <= int(reach), axis=1), count


def _block_surface(block: Window, cells: Cells, held: CellMeans, gap: float | None) -> Pieces:
    # Triangles are needed only up to a cell's width into the crowd.
    joined = cells[2][~held.buried[cells[2]]]
    triangles = triangulate(held.means.take(joined, axis=0), gap, cells.shape[1] - len(joined))
    along_j = block[1]
    i, j, numbers = cells.compress((cells[1] >= along_j.start) & (cells[1] < along_j.stop), axis=1)
    for (along_i, _), piece, _ in draw(*triangles, block):
        here = slice(*np.searchsorted(i, np.array([along_i.start, along_i.stop], i.dtype)))
        places = (i[here] - along_i.start) * piece.shape[1] + (j[here] - along_j.start)
        is_own = held.crowded[numbers[here]] | np.isnan(piece.take(places))
        piece.put(places[is_own], held.heights[numbers[here][is_own]])
        yield (along_i, along_j), piece
