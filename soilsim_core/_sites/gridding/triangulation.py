"""Join survey points with triangles, and leave out those that span a gap."""

import numpy as np
from numpy.typing import NDArray

from ..coordinates.grid import SLACK
from .delaunay import Delaunay
from .raster import Floats

GAP_IN_SPACINGS = 4


def triangulate(points: Floats, gap: float | None, left_out: int) -> tuple[Floats, NDArray[np.int32]]:
    """The points in a new order, and each triangle's three. `left_out` more points lie a cell apart."""
    delaunay = Delaunay(points)
    corners, longest, widths = delaunay.triangles()
    if gap is not None:
        short = longest <= gap + SLACK
    elif len(corners):
        usual = np.percentile(np.r_[longest, np.full(2 * left_out, 1.5)], 90, overwrite_input=True)
        short = longest <= GAP_IN_SPACINGS * usual
        # The loneliest corner may excuse a long side. Spot heights are lonely together; a stray point is not.
        doubtful, places = np.unique(corners[~short].ravel(), return_inverse=True)
        spacings = delaunay.shared_spacings(doubtful)[places].reshape(-1, 3).max(axis=1)
        short[~short] = longest[~short] <= GAP_IN_SPACINGS * spacings
    else:
        return points, corners
    return delaunay.points, corners.compress(short & (widths > SLACK), axis=0)
