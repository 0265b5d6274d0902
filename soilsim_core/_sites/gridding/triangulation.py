"""Join survey points with triangles, leave out those that span a gap, and draw the rest on cells."""

import numpy as np
from numpy.typing import NDArray

from ..._support.extras import needing
from ..coordinates.grid import SLACK, Window
from .raster import Floats

GAP_IN_SPACINGS = 4


def triangulate(points: Floats, gap: float | None, left_out: int) -> Floats:
    """Shape (3 corners by ascending x, 3 coordinates, n). `left_out` more points lie a cell apart."""
    with needing("sites"):
        from scipy.spatial import Delaunay, KDTree, QhullError
    places = points[:, :2] - np.median(points[:, :2], 0)
    try:
        corners = Delaunay(places).simplices
    except QhullError:
        if len(points) > 2 and np.linalg.matrix_rank(places - places[0], tol=1e-3) > 1:
            raise ValueError(
                "the points cannot be joined into triangles: is one far from the rest?"
            ) from None
        return np.empty((3, 3, 0))
    corners = np.take_along_axis(corners, points[corners, 0].argsort(1), 1).T
    triangles: Floats = points[corners].transpose(0, 2, 1)
    a, b, c = triangles[:, :2]
    longest = np.max([np.hypot(*(b - a)), np.hypot(*(c - b)), np.hypot(*(a - c))], 0)
    area = np.abs((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0])
    if gap is None:
        usual = np.percentile(np.r_[longest, np.full(2 * left_out, 1.5)], 90)
        spacing = KDTree(places).query(places, [min(4, len(places))])[0][:, 0]
        short = longest <= GAP_IN_SPACINGS * np.maximum(usual, _local_spacing(corners, spacing))
    else:
        short = longest <= gap + SLACK
    return triangles.compress(short & (area > 1e-9 * longest), axis=2)


def _local_spacing(corners: NDArray[np.intp], spacing: Floats) -> Floats:
    """At each triangle's loneliest corner. Spot heights are lonely together; a stray point does not count."""
    company = np.zeros_like(spacing)
    for shift in (1, 2):
        np.maximum.at(company, corners.ravel(), spacing[np.roll(corners, shift, 0)].ravel())
    loneliest: Floats = np.minimum(spacing, company)[corners].max(0)
    return loneliest


def draw(triangles: Floats, window: Window) -> Floats:
    """The triangles' heights at the middles of the window's cells, and NaN between them."""
    along_i, along_j = window
    heights = np.full((along_i.stop - along_i.start, along_j.stop - along_j.start), np.nan)
    i, j, values = cells_under(triangles, window)
    heights[i, j] = values
    return heights


def cells_under(triangles: Floats, window: Window) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Each triangle's cells, as i and j within the window, and its heights at their middles."""
    along_i, along_j = window
    owner, i = _whole_numbers(triangles[0, 0], triangles[2, 0], along_i)
    a, b, c = triangles[:, :, owner]
    # Each line of cells enters and leaves its triangle by the long side and by one of the short ones.
    before = (i < b[0]) | (b[0] == c[0])
    one, other = _at(a, c, i), _at(np.where(before, a, b), np.where(before, b, c), i)
    line, j = _whole_numbers(np.minimum(one[0], other[0]), np.maximum(one[0], other[0]), along_j)
    return i[line] - along_i.start, j - along_j.start, _at(one[:, line], other[:, line], j)[0]


def _at(start: Floats, end: Floats, place: NDArray[np.intp]) -> Floats:
    """The other coordinates of the segments' points that have `place` as their first."""
    run = end[0] - start[0]
    share = np.divide(place - start[0], run, out=np.zeros_like(run), where=run != 0).clip(0, 1)
    between: Floats = start[1:] + share * (end[1:] - start[1:])
    return between


def _whole_numbers(low: Floats, high: Floats, within: slice) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All those from each `low` to its `high`, after the index of the pair that each belongs to."""
    first = np.maximum(np.ceil(low - SLACK), within.start).astype(np.intp)
    counts = (np.minimum(np.floor(high + SLACK) + 1, within.stop).astype(np.intp) - first).clip(min=0)
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - (counts.cumsum() - counts))[owner]
