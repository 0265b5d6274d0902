"""Lay a surface of triangles (a TIN) on a site's cells, keeping the faces that its file gives."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...limits import MAX_COORDINATE
from ..coordinates.grid import SLACK, Grid, grid_over, refuse_if_apart
from ..coordinates.reprojection import refuse_if_like_degrees
from ..coordinates.survey_units import survey_units
from ..coordinates.units import Stated
from ..limits import MAX_FACE_COVER, MAX_FACE_LINES, MAX_FACES
from ..no_data import blank_missing
from ..options import Options
from .drawing import draw
from .points import extent, round_cell_size, steepness
from .raster import Floats, Pieces

USUAL_CELL_SIZE = 0.05  # metres
USUAL_CELLS = 1_000_000
FEWEST_CELLS = 1000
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
    is_quad = (quads[:, 2] != quads[:, 3]).any(axis=1)
    triangles, quads = quads[~is_quad, :3], quads[is_quad]
    halves = quads[:, [[0, 1, 2], [0, 2, 3]]]
    with np.errstate(all="ignore"):  # corners that are not finite are refused later
        is_outside = _areas(halves[:, 0]) * _areas(halves[:, 1]) < 0
    halves[is_outside] = quads[is_outside][:, [[0, 1, 3], [1, 2, 3]]]
    return np.concatenate([triangles, halves.reshape(-1, 3, 3)])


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
    (ax, ay, _), (bx, by, _), (cx, cy, _) = triangles.transpose(1, 2, 0)
    areas: Floats = ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2
    return areas


def _in_cells(triangles: Floats, grid: Grid) -> Floats:
    """With whole x and y at the cells' middles. Upright faces are left out."""
    placed = triangles - (grid.centres(0)[0], grid.centres(1)[0], 0)
    placed[..., :2] = placed[..., :2] / grid.cell_size - NUDGE
    return placed.compress(np.abs(_areas(placed)) > 1e-9, axis=0)


def _refuse_too_much_drawing(triangles: Floats, shape: tuple[int, int]) -> None:
    """By the lines of cells that each triangle crosses on the site, and about the cells that it covers."""
    a, b, c = triangles[..., :2].transpose(1, 0, 2)
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    lines, width = (np.minimum(high, shape) - np.maximum(low, -1)).T
    areas = np.abs(_areas(triangles))
    cells = np.minimum(areas, lines * np.minimum(width, 2 * areas / (high - low)[:, 0]))
    is_on_site = (lines > 0) & (width > 0)
    crossed, covered = lines.sum(where=is_on_site), cells.sum(where=is_on_site)
    if crossed > MAX_FACE_LINES or covered > MAX_FACE_COVER:
        raise ValueError(
            f"between them its faces cross {crossed:,.0f} lines of cells and cover {covered:,.0f} "
            f"cells; the limits are {MAX_FACE_LINES:,} and {MAX_FACE_COVER:,}: "
            "pass smaller bounds or a larger cell_size"
        )


def _pieces(triangles: Floats, grid: Grid, unchosen: str | None) -> Pieces:
    _refuse_too_much_drawing(triangles, grid.shape)
    corners = np.arange(3 * len(triangles), dtype=np.int32).reshape(-1, 3)
    whole, covered, doubled = (slice(0, grid.shape[0]), slice(0, grid.shape[1])), 0, 0
    for strip, highest, lowest in draw(np.ascontiguousarray(triangles.reshape(-1, 3)), corners, whole):
        covered += int(np.count_nonzero(highest >= lowest))
        doubled += int(np.count_nonzero(highest - lowest > grid.cell_size / 10))
        yield strip, highest
    if unchosen is not None and doubled > MOST_OVERLAP * covered:
        raise ValueError(
            f"its faces lie over one another on {doubled / covered:.0%} of the ground, as two "
            "surfaces or a solid would: export one surface alone, "
            f"or pass surface={unchosen!r} to take the highest"
        )
