"""Choose a site's cells for a set of points: their own if they lie on a lattice."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...limits import MAX_CELL_SIZE, MAX_COORDINATE
from ..coordinates.grid import SLACK, Bounds, Grid, grid_over, refuse_if_apart
from ..coordinates.reprojection import is_like_degrees
from ..limits import MAX_POINTS
from ..no_data import blank_missing, unmasked
from ..options import Options
from .raster import Floats, Pieces, Raster
from .resample import resample
from .scattered import surface

OFF_LATTICE = 0.05  # steps: what rounding in a file may do
FINEST_CHOICE = 0.01  # metres
STRAY = 50  # times the width of the bulk of the points, away from it
NEVER_STRAY = 1000.0  # metres
SAMPLE = 10_000  # points


def refuse_too_many(count: int) -> None:
    if count > MAX_POINTS:
        raise ValueError(f"{count:,} points are past the limit of {MAX_POINTS:,}: crop or thin the survey")


def usable(points: NDArray[Any], nodata: float | None = None) -> Floats:
    """A copy of the rows that have a place, with NaN for a missing height."""
    if points.ndim != 2 or points.shape[1] != 3 or points.dtype.kind not in "fiu":
        raise ValueError(
            f"points must be numbers of shape (n, 3), not {points.dtype} of shape {points.shape}"
        )
    refuse_too_many(len(points))
    rows = unmasked(points, order="F")  # all that follows reads a column at a time
    if len(rows) and not np.abs(extent(rows)).max() < MAX_COORDINATE:
        rows = _chosen(rows, np.maximum(np.abs(rows[:, 0]), np.abs(rows[:, 1])) < MAX_COORDINATE)
    if np.isnan(blank_missing(rows[:, 2], nodata)).all():
        raise ValueError("there is no point with a finite x, y and z")
    return rows


def _chosen(points: Floats, is_chosen: NDArray[np.bool_]) -> Floats:
    """Still a column at a time in memory."""
    return points.T.compress(is_chosen, axis=1).T


def extent(points: Floats) -> Bounds:
    x, y = points[:, 0], points[:, 1]
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def steepness(points: Floats) -> float:
    left, bottom, right, top = extent(points)
    return float(np.nanmax(points[:, 2]) - np.nanmin(points[:, 2])) / max(right - left, top - bottom, 1e-9)


def refuse_degrees(points: Floats) -> None:
    """For points with no `unit` to overrule the guess, so only if they would make a site under 1 m wide."""
    left, bottom, right, top = bounds = extent(points)
    if 0 < max(right - left, top - bottom) < 1 and is_like_degrees(bounds, steepness(points)):
        raise ValueError(
            f"the points' x and y seem to be degrees, near ({left:g}, {bottom:g}): project them to metres"
        )


def grid_points(points: Floats, options: Options) -> tuple[Grid, Pieces]:
    """`points` are `usable`, and in metres."""
    cell_size, bounds = options.cell_size, options.bounds
    left, bottom, right, top = surveyed = extent(points)
    if _on_one_line(points):
        raise ValueError("the points lie on one line, and so cover no ground")
    if options.max_gap is None and (raster := _lattice(points)):
        if not (cell_size and cell_size < 0.99 * min(raster.pixel_size)):
            return resample(raster, cell_size, bounds)
        grid, pieces = resample(raster, cell_size, bounds or surveyed)
        return grid, _within(surveyed, grid, pieces) if bounds else pieces
    if np.isnan(points[:, 2]).any():
        points = _chosen(points, ~np.isnan(points[:, 2]))
    if bounds:
        refuse_if_apart(bounds, surveyed)
    else:
        _refuse_strays(points)
    cell_size = cell_size or _cell_size_for(points)
    grid = grid_over(
        bounds or (left, bottom, max(right, left + cell_size), max(top, bottom + cell_size)), cell_size
    )
    return grid, surface(points, grid, options.max_gap)


def _within(bounds: Bounds, grid: Grid, pieces: Pieces) -> Pieces:
    """Pixels reach half a step past the outermost points, but the survey stops at them."""
    slack = SLACK * grid.cell_size
    x, y = (
        (grid.centres(axis) >= bounds[axis] - slack) & (grid.centres(axis) <= bounds[axis + 2] + slack)
        for axis in (0, 1)
    )
    for (i, j), heights in pieces:
        yield (i, j), np.where(np.outer(x[i], y[j]), heights, np.nan)


def _refuse_strays(points: Floats) -> None:
    """A base station, or a row of zeros, would stretch the site over empty miles."""
    low, high = np.percentile(_sample(points), (5, 95), axis=0, method="nearest")
    reach = max(STRAY * (high - low).max(), NEVER_STRAY)
    far = ((points[:, :2] < low - reach) | (points[:, :2] > high + reach)).any(axis=1)
    if far.any():
        raise ValueError(
            f"{far.sum():,} of the {len(points):,} points, such as {tuple(points[far][0].tolist())}, are far "
            f"from the rest, which span {extent(points[~far])}: take them out, or pass bounds"
        )


def _sample(points: Floats) -> Floats:
    """Of their x and y."""
    return points[:: 1 + len(points) // SAMPLE, :2]


def _on_one_line(points: Floats) -> bool:
    x, y = points[:, 0], points[:, 1]
    (ax, ay, _), (bx, by, _) = points[[x.argmin(), x.argmax()]]
    slack = 1e-6 * math.hypot(bx - ax, by - ay)
    return all(
        np.abs((x[part] - ax) * (by - ay) - (y[part] - ay) * (bx - ax)).max() <= slack
        for part in (slice(start, start + SAMPLE) for start in range(0, len(points), SAMPLE))
    )


def _lattice(points: Floats) -> Raster | None:
    """The points as a raster, if they are one: at most one to a node, and nearly all with neighbours."""
    most_nodes = min(20 * len(points), 2 * MAX_POINTS)
    # A sample's closest values are about a step apart or more, which rules out most clouds at once.
    gaps = (np.diff(np.unique(values)) for values in _sample(points).T)
    if math.prod(each.sum() / each.min(initial=np.inf) / 2 for each in gaps) > most_nodes:
        return None
    along_x = _nodes(points[:, 0])
    if not along_x or not (along_y := _nodes(points[:, 1])):
        return None
    (i, dx), (j, dy) = along_x, along_y
    shape = int(i.max()) + 1, int(j.max()) + 1
    if math.prod(shape) > most_nodes:
        return None
    heights, taken = np.full(shape, np.nan), np.zeros(shape, bool)
    heights[i, j], taken[i, j] = points[:, 2], True
    pairs = min(np.sum(taken[1:] & taken[:-1]), np.sum(taken[:, 1:] & taken[:, :-1]))
    whole_pairs = taken.sum() * (1 - 1 / min(shape))
    if pairs < 0.75 * whole_pairs or not np.array_equal(heights[i, j], points[:, 2], equal_nan=True):
        return None
    left, bottom, right, top = extent(points)
    if abs(dx - dy) * max(shape) < OFF_LATTICE * dx:
        dx = dy = dx if shape[0] >= shape[1] else dy
    return Raster.of_array(heights, ((left + right) / 2, (bottom + top) / 2), (dx, dy), None)


def _nodes(values: Floats) -> tuple[NDArray[np.intp], float] | None:
    """Each value's index and the step between them, if they are evenly spaced but for gaps."""
    distinct = np.unique(values)
    gaps, span = np.diff(distinct), distinct[-1] - distinct[0]
    if len(distinct) > len(values) / 2 or span > 1e6 * gaps.min():
        return None
    index = np.r_[0, np.rint(gaps / np.median(gaps[gaps < 1.5 * gaps.min()])).cumsum()]
    exact = span / index[-1]
    error = np.abs(distinct - distinct[0] - index * exact).max()
    if error > OFF_LATTICE * exact:
        return None
    # The shortest decimal that fits as well, so that a step of 0.1 in float32 is 0.1.
    steps = (float(f"{exact:.{digits}g}") for digits in range(1, 18))
    step = next(step for step in steps if abs(step - exact) * index[-1] <= 2 * error + 1e-6 * exact)
    return np.rint((values - distinct[0]) / exact).astype(np.intp), step


def _cell_size_for(points: Floats) -> float:
    """The points' mean spacing over the ground that they cover, rounded down."""
    left, bottom, right, top = extent(points)
    spacing = math.sqrt((right - left) * (top - bottom) / len(points))
    while spacing > FINEST_CHOICE:
        i, j = ((points[:, :2] - (left, bottom)) // (4 * spacing)).T
        patches = np.sort(i * (j.max() + 1) + j)
        closer = 4 * spacing * math.sqrt((np.count_nonzero(np.diff(patches)) + 1) / len(points))
        if closer > 0.8 * spacing:
            break
        spacing = closer
    return round_cell_size(spacing)


def round_cell_size(spacing: float) -> float:
    """Down to 1, 2 or 5 times a power of ten."""
    spacing = min(max(1.05 * spacing, FINEST_CHOICE), MAX_CELL_SIZE)
    power = math.floor(math.log10(spacing))
    return max(size for digit in (1, 2, 5) if (size := float(f"{digit}e{power}")) <= spacing)
