"""Make the surface that shows a body's load, and the arrow that shows the force on it."""

import math

import numpy as np

from . import shading
from .surface import Floats, grid_faces, slopes

# Wider than a cell's diagonal, so that no bin within a load is empty, however the load is turned.
_BIN_CELLS = 1.5
_MOST_BINS = 28  # along a side

LEAST_FORCE = 1.0  # newtons
# In diameters of the body.
_LENGTH_PER_DECADE = 0.14
_HEADROOM = 0.12
_ASIDE = 0.2
ARROW_THICKNESS = 0.04


def load_surface(points: Floats, cell_size: float) -> tuple[Floats, Floats]:
    """(n, 3, 3) corners and colours of a skin over a load's `soil_points`, of which there is at least one."""
    low = points.min(axis=0)
    width = max(_BIN_CELLS * cell_size, (points.max(axis=0) - low)[:2].max() / _MOST_BINS)
    i, j = ((points - low)[:, :2] / width).astype(np.intp).T + 2  # with room for the hem
    shape = i.max() + 3, j.max() + 3
    bins = i * shape[1] + j
    sums = [np.bincount(bins, weights, math.prod(shape)) for weights in (*points.T, None)]
    corners = _hemmed(np.stack(sums, axis=-1, dtype=np.float64).reshape(*shape, 4), width)
    heights = corners[..., 2]
    x, y = (width * np.arange(count, dtype=float) for count in heights.shape)
    light = shading.light_on_slopes(*slopes(x, y, heights))
    faces = grid_faces(heights)
    colours = np.multiply.outer(light.ravel(), shading.LOOSE)
    return corners.reshape(-1, 3).take(faces, axis=0), colours.take(faces, axis=0)


def force_arrow(force: Floats, vertices: Floats, y_axis: Floats) -> Floats | None:
    """Its tail and tip, for a body with these vertices and this y axis. All are along the world's axes.

    It grows by the same length for each factor of ten. It stands over the body, since from any point of a
    tool at work, it would lead into the ground. It stands to one side, or a bucket's arm would hide it.
    """
    newtons = math.hypot(*force)
    if newtons < LEAST_FORCE:
        return None
    size = diameter(vertices)
    middle = vertices.mean(axis=0) - _ASIDE * size * y_axis
    span = force / newtons * size * _LENGTH_PER_DECADE * math.log10(1 + newtons / LEAST_FORCE)
    middle[2] = vertices[:, 2].max() + _HEADROOM * size + abs(span[2]) / 2
    return np.array([middle - span / 2, middle + span / 2])


def diameter(vertices: Floats) -> float:
    """Of a ball about their mean that holds them all."""
    return 2 * float(np.linalg.norm(vertices - vertices.mean(axis=0), axis=1).max())


def _hemmed(sums: Floats, width: float) -> Floats:
    """The mean point of each bin, from its sums of x, y, z and 1, less the outermost bins.

    The means stop short of the steel, so each empty bin beside the load gets a corner that reaches to it.
    """
    inner = sums[1:-1, 1:-1]
    strips = sums[:-2] + sums[1:-1] + sums[2:]
    around = strips[:, :-2] + strips[:, 1:-1] + strips[:, 2:]
    with np.errstate(invalid="ignore"):
        means, hem = inner[..., :3] / inner[..., 3:], around[..., :3] / around[..., 3:]
    counts = sums[..., 3]
    across = counts[:-2] - counts[2:]
    outward_x = across[:, :-2] + across[:, 1:-1] + across[:, 2:]
    outward_y = strips[:, :-2, 3] - strips[:, 2:, 3]
    reach = width / 4 / np.maximum(around[..., 3], 1)
    hem[..., :2] += np.stack([outward_x * reach, outward_y * reach], axis=-1)
    return np.where(inner[..., 3:] > 0, means, hem)
