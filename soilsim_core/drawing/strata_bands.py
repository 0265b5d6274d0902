"""Cut the ground's triangles where strata meet, so that the wall of a trench shows them as bands.

A wall is one cell wide. With colours at its corners alone, it would blend from its top to its foot.
"""

from collections.abc import Callable

import numpy as np

from ..stratum import Stratum
from ..terrain import Terrain
from .shading import stratum_colour
from .surface import Floats, Indices

_Z, _MATERIAL = 2, 3
_ON_TOP = 0.01  # cells: a corner this little over the top of a stratum lies on it, but for rounding
# A triangle that is cut across two sides gives three. Of the corners a, b and c, where a is alone on its
# side, and the cuts of ab and ac, these are their corners, and the corners whose colours those take.
_PIECES = np.array([(0, 3, 4), (3, 1, 2), (3, 2, 4)])
_PAINTED_AS = np.array([(0, 0, 0), (1, 1, 2), (1, 2, 2)])


def top_of(stratum: Stratum, survey: Floats, read: Callable[[Terrain], Floats]) -> Floats:
    """Its heights at the cells of `survey`. `read` gives those of another surface there."""
    if isinstance(stratum.surface, Terrain):
        return read(stratum.surface)
    return survey - (stratum.depth or 0.0)


def banded(
    faces: Indices, grid: Floats, colours: Floats, materials: Floats, tops: Floats, cell_size: float
) -> tuple[Indices, Floats, Floats]:
    """The faces that lie in one soil, and then the corners and the colours of the pieces of the others.

    The arrays after `faces` are grids. A corner in `grid` is x, y, z and any more values to interpolate.
    `tops` has the height of each stratum's top, which is NaN where it is absent.
    """
    width, is_mixed = grid.shape[2], np.ptp(materials.take(faces), axis=1) > 0
    mixed = np.unravel_index(faces[is_mixed], materials.shape)
    corners, paint = np.dstack([grid[mixed], tops[mixed]]), np.dstack([colours[mixed], materials[mixed]])
    for material in range(tops.shape[2], 0, -1):  # where strata overlap, the last counts
        over = corners[..., _Z] - corners[..., width + material - 1] - _ON_TOP * cell_size
        # Spoil that only slopes through the height of a top is not cut.
        crosses = ((over > 0) & (paint[..., _MATERIAL] < material)).any(axis=1) & (over.min(axis=1) <= 0)
        pieces, their_paint = _cut(corners[crosses], paint[crosses], over[crosses], material)
        corners, paint = np.vstack([corners[~crosses], pieces]), np.vstack([paint[~crosses], their_paint])
    return faces[~is_mixed], corners[..., :width], paint[..., :_MATERIAL]


def _cut(corners: Floats, paint: Floats, over: Floats, material: int) -> tuple[Floats, Floats]:
    """Where `over` is 0. The pieces under that are painted as the stratum."""
    is_above = over > 0
    alone = np.argmax(is_above == (is_above.sum(axis=1, keepdims=True) == 1), axis=1)
    turned = np.arange(len(corners))[:, None], (alone[:, None] + np.arange(3)) % 3
    corners, paint, over = corners[turned], paint[turned], over[turned]
    shares = over[:, :1] / (over[:, :1] - over[:, 1:])
    cuts = corners[:, :1] + shares[..., None] * (corners[:, 1:] - corners[:, :1])
    paint[over <= 0] = *stratum_colour(material), material
    pieces = np.hstack([corners, cuts])[:, _PIECES]
    return pieces.reshape(-1, *corners.shape[1:]), paint[:, _PAINTED_AS].reshape(-1, *paint.shape[1:])
