"""The demo's picture: terrain, load and machine."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from PIL import Image

from soilsim_ros.demo.renderer import View, render
from soilsim_ros.markers import Colour
from soilsim_ros.reading import Elevation
from soilsim_ros.surface import Floats, surface_triangles

_SIZE = (1200, 640)
_OVERSAMPLING = 2
_EYE = (1.05, 0.5)  # azimuth and elevation
_SUN = (2.4, 0.85)
_MARGIN = 0.6  # metres around what is worth seeing

_BACKGROUND = np.array([0.93, 0.94, 0.95])
_DUG_SOIL = (0.62, 0.43, 0.27)
# Ground that has been cut or filled looks damp.
_COLOUR_BY_HEIGHT = {
    -1.0: (0.46, 0.32, 0.21),
    -0.02: (0.70, 0.54, 0.36),
    0.0: (0.80, 0.72, 0.57),
    0.02: (0.72, 0.55, 0.36),
    0.3: _DUG_SOIL,
}
_OCTAHEDRON = np.array([np.diag(signs) for signs in product((-1.0, 1.0), repeat=3)])


def draw(ground: Elevation, load: Floats, solids: Sequence[tuple[Floats, Colour]]) -> Image.Image:
    """`load` is points, and each solid is triangles with their colour, all in the site's frame."""
    surface = surface_triangles(ground.x, ground.y, ground.heights)
    height = surface[:, :, 2].mean(axis=1)
    channels = zip(*_COLOUR_BY_HEIGHT.values(), strict=True)
    ground_colours = np.column_stack([np.interp(height, list(_COLOUR_BY_HEIGHT), c) for c in channels])

    objects = [(_clods(load, 1.4 * ground.cell_size), _DUG_SOIL), *solids]
    triangles = np.concatenate([surface, *(corners for corners, _ in objects)])
    colours = np.concatenate([ground_colours, *(np.tile(c, (len(corners), 1)) for corners, c in objects)])

    subject = np.concatenate([surface[height != 0], triangles[len(surface) :]])[:, 0]
    framed = subject[:, None] + _MARGIN * np.vstack([np.eye(3), -np.eye(3)])
    eye = View(*_EYE, framed, (_SIZE[0] * _OVERSAMPLING, _SIZE[1] * _OVERSAMPLING))
    pixels = render(triangles, colours, eye, _SUN, _BACKGROUND)
    return Image.fromarray(np.rint(255 * pixels).astype(np.uint8)).reduce(_OVERSAMPLING)


def _clods(points: Floats, radius: float) -> Floats:
    """An octahedron at each point, turned at random so that they form no stripes."""
    turns, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(len(points), 1, 3, 3)))
    return np.reshape(points[:, None, None] + radius * _OCTAHEDRON @ turns, (-1, 3, 3))
