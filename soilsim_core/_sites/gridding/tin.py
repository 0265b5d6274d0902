"""Lay a surface of triangles (a TIN) on a site's cells, keeping the faces that its file gives."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...limits import MAX_COORDINATE
from ..coordinates.grid import SLACK, TILE, Grid, Window, grid_over, refuse_if_apart
from ..coordinates.reprojection import refuse_if_like_degrees
from ..coordinates.survey_units import survey_units
from ..coordinates.units import Stated
from ..limits import MAX_FACE_COVER, MAX_FACE_LINES, MAX_FACES
from ..no_data import blank_missing
from ..options import Options
from .points import extent, round_cell_size, steepness
from .raster import Floats, Pieces
from .triangulation import cells_under

USUAL_CELL_SIZE = 0.05  # metres
USUAL_CELLS = 1_000_000
FEWEST_CELLS = 1000
BATCH = 2**16  # lines and cells drawn at once, which bounds memory
# Cells. With faces moved by this, a cell whose middle is on an edge counts for one side, so areas come true.
NUDGE = (3 * SLACK, 11 * SLACK)
MOST_OVERLAP = 0.05  # of the ground


@dataclass(frozen=True)
class Tin:
    triangles: Floats  # shape (n, 3 corners, 3 coordinates), in metres
    # If faces should not lie over one another, the `surface` that would allow it. The highest then counts.
    unchosen: str | None = None


def refuse_too_many_faces(count: int) -> None:
    if count > MAX_FACES:
        raise ValueError(f"it has over {MAX_FACES:,} faces, which is the limit: export a part of it")


def chosen_names(names: Collection[str], surface: str | None, kind: str) -> list[str]:
    """Those that the option `surface` asks for, or else the only one."""
    if surface is None:
        if len(names) > 1:
            raise ValueError(f"it has {len(names)} {kind}: pass surface as one of {list(names)}")
        return list(names)
    wanted = [surface] if surface in names else [name.strip() for name in surface.split(",")]
    if unknown := [name for name in wanted if name not in names]:
        raise ValueError(f"surface {unknown[0]!r} is not among its {kind}, which are {list(names)}")
    return list(dict.fromkeys(wanted))


def split_quads(quads: Floats) -> Floats:
    """Triangles from shape (n, 4, 3), along the diagonal that is inside. A last corner may be repeated."""
    halves = quads[:, [[0, 1, 2], [0, 2, 3]]]
    with np.errstate(all="ignore"):  # corners that are not finite are refused later
        is_outside = _areas(halves[:, 0]) * _areas(halves[:, 1]) < 0
    halves[is_outside] = quads[is_outside][:, [[0, 1, 3], [1, 2, 3]]]
    return np.concatenate([halves[:, 0], halves[(quads[:, 2] != quads[:, 3]).any(axis=1), 1]])


def in_metres(
    triangles: Floats, path: Path, options: Options, crs: str | None, stated: Stated
) -> tuple[Floats, str | None]:
    """And its coordinate system. A face with a corner of no height is left out."""
    if not (np.abs(triangles[..., :2]) < MAX_COORDINATE).all():
        raise ValueError("it is damaged: a corner's x or y is not a finite number")
    triangles = triangles[~np.isnan(blank_missing(triangles[..., 2], options.nodata)).any(axis=1)]
    if not _areas(triangles).any():
        raise ValueError("its faces cover no ground: they are all hidden, upright or without heights")
    corners = triangles.reshape(-1, 3)
    units = survey_units(path, options, extent(corners), crs, stated, "CAD")
    if units.assumed:
        refuse_if_like_degrees(path, extent(corners), steepness(corners), "CAD")
    return triangles * (units.across, units.across, units.up), units.crs


def grid_tin(tin: Tin, options: Options) -> tuple[Grid, Pieces]:
    surveyed = extent(tin.triangles.reshape(-1, 3))
    if options.bounds:
        refuse_if_apart(options.bounds, surveyed)
    left, bottom, right, top = bounds = options.bounds or surveyed
    usual = max(USUAL_CELL_SIZE, math.sqrt((right - left) * (top - bottom) / USUAL_CELLS))
    face_size = math.sqrt(np.abs(_areas(tin.triangles)).sum() / max(len(tin.triangles), FEWEST_CELLS))
    grid = grid_over(bounds, options.cell_size or round_cell_size(min(usual, face_size)))
    return grid, _pieces(_in_cells(tin.triangles, grid), grid, tin.unchosen)


def _areas(triangles: Floats) -> Floats:
    """From above. Positive where the corners run anticlockwise."""
    (ax, ay), (bx, by) = (triangles[:, 1:, :2] - triangles[:, :1, :2]).transpose(1, 2, 0)
    areas: Floats = (ax * by - ay * bx) / 2
    return areas


def _in_cells(triangles: Floats, grid: Grid) -> Floats:
    """With whole x and y at the cells' middles, and corners by ascending x. Upright faces are left out."""
    placed = triangles - (grid.centres(0)[0], grid.centres(1)[0], 0)
    placed[..., :2] = placed[..., :2] / grid.cell_size - NUDGE
    placed = placed[np.abs(_areas(placed)) > 1e-9]
    return np.take_along_axis(placed, placed[..., :1].argsort(axis=1), axis=1)


class _Extents:
    """How much of a window each triangle may take, to tell the work of drawing it beforehand."""

    def __init__(self, triangles: Floats) -> None:
        self._low, self._high = (
            triangles[..., :2].min(axis=1).T.copy(),
            triangles[..., :2].max(axis=1).T.copy(),
        )
        self._areas = np.abs(_areas(triangles))

    def within(self, window: Window) -> tuple[NDArray[np.intp], Floats, Floats]:
        """The triangles that meet it, with the lines of cells that each crosses and about its cells."""
        i, j = window
        (near,) = np.nonzero((self._low[0] < i.stop) & (self._high[0] > i.start - 1))
        near = near[(self._low[1, near] < j.stop) & (self._high[1, near] > j.start - 1)]
        low, high = self._low[:, near], self._high[:, near]
        lines, width = np.minimum(high, [[i.stop], [j.stop]]) - np.maximum(
            low, [[i.start - 1], [j.start - 1]]
        )
        widest = 2 * self._areas[near] / (high[0] - low[0])
        return near, lines, np.minimum(self._areas[near], lines * np.minimum(width, widest))


def _pieces(triangles: Floats, grid: Grid, unchosen: str | None) -> Pieces:
    (nx, ny), extents = grid.shape, _Extents(triangles)
    _, lines, cells = extents.within((slice(0, nx), slice(0, ny)))
    if lines.sum() > MAX_FACE_LINES or cells.sum() > MAX_FACE_COVER:
        raise ValueError(
            f"between them its faces cross {lines.sum():,.0f} lines of cells and cover {cells.sum():,.0f} "
            f"cells; the limits are {MAX_FACE_LINES:,} and {MAX_FACE_COVER:,}: "
            "pass smaller bounds or a larger cell_size"
        )
    rows, covered, doubled = max(1, 16 * TILE**2 // ny), 0, 0
    for start in range(0, nx, rows):
        strip = slice(start, min(start + rows, nx)), slice(0, ny)
        highest, lowest = np.full((2, (strip[0].stop - start) * ny), [[-np.inf], [np.inf]])
        for batch in _batches(extents, strip):
            i, j, heights = cells_under(triangles[batch].transpose(1, 2, 0), strip)
            np.maximum.at(highest, i * ny + j, heights)
            np.minimum.at(lowest, i * ny + j, heights)
        covered += int(np.count_nonzero(highest >= lowest))
        doubled += int(np.count_nonzero(highest - lowest > grid.cell_size / 10))
        yield strip, np.where(highest >= lowest, highest, np.nan).reshape(-1, ny)
    if unchosen is not None and doubled > MOST_OVERLAP * covered:
        raise ValueError(
            f"its faces lie over one another on {doubled / covered:.0%} of the ground, as two "
            "surfaces or a solid would: export one surface alone, "
            f"or pass surface={unchosen!r} to take the highest"
        )


def _batches(extents: _Extents, window: Window) -> Iterator[NDArray[np.intp]]:
    near, lines, cells = extents.within(window)
    yield from np.split(near, np.flatnonzero(np.diff(np.cumsum(lines + cells) // BATCH)) + 1)
