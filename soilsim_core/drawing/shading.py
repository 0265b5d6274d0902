"""Colour soil and steel, and light them with daylight.

RViz lights plain triangles from the camera, which flattens a trench, and only on one side. It leaves
triangles with colours of their own unlit, so the light is mixed into those.
"""

import numpy as np

from ..machines import Visual
from ..simulator import Simulator
from .surface import Floats

Colour = tuple[float, float, float]

UNTOUCHED: Colour = (0.74, 0.70, 0.55)
LOOSE: Colour = (0.62, 0.42, 0.25)
STEEL: Colour = (0.42, 0.45, 0.50)
PAINT: Colour = (0.96, 0.70, 0.10)
FORCE: Colour = (0.90, 0.10, 0.12)
COMPACTED: Colour = (0.24, 0.19, 0.16)
# Slate blue, plum, moss, ochre, chalk and teal. Further strata have the same again.
_STRATA = np.array(
    [
        (0.42, 0.53, 0.64),
        (0.56, 0.42, 0.54),
        (0.45, 0.56, 0.36),
        (0.84, 0.68, 0.24),
        (0.86, 0.85, 0.83),
        (0.28, 0.56, 0.54),
    ]
)
SHALLOW_CUT: Colour = (0.76, 0.58, 0.36)
_DEEP_CUT: Colour = (0.47, 0.36, 0.27)
_SOIL_CHANNELS = np.array([UNTOUCHED, LOOSE, SHALLOW_CUT, _DEEP_CUT, COMPACTED])[..., None, None]

# In cells, so that a sandbox looks as a quarry does.
_COVERING_DEPTH = 0.25  # a thinner cut or layer lets the old colour through
_DEEP = 24.0

_HARD_PACKED = 0.05  # soil that is this much denser than its bank is as dark as it gets
_MOST_DARKENED = 0.7  # the rest of its own colour shows through

_SUN = (0.64, 0.12, 0.76)  # towards it
_SKYLIGHT, _SUNLIGHT = 0.5, 0.62


def paint_of(visual: Visual) -> Colour:
    red, green, blue = PAINT if visual.color is None else visual.color.tolist()
    return red, green, blue


def stratum_colour(material: int) -> Colour:
    """For a value of `Simulator.materials`, from 1."""
    red, green, blue = _STRATA[(material - 1) % len(_STRATA)]
    return red, green, blue


def soil_colours(cut: Floats, loose: Floats, materials: Floats, packed: Floats) -> Floats:
    """(nx, ny, 3), from grids of the depth in cells of the bank that is gone, and of the loose soil.

    `materials` is the simulator's, and `packed` is from `packing`.
    """
    # A grid for each channel is several times as fast as three channels for each cell.
    untouched, spoil, shallow, deep, compacted = _SOIL_CHANNELS
    exposed = _blend(shallow, deep, cut / _DEEP)
    # A wall is drawn from the untouched cell at its top, which must have the wall's colour.
    bank = _blend(untouched, exposed, _greatest_around(cut) / _COVERING_DEPTH)
    in_stratum = materials > 0
    bank[:, in_stratum] = _STRATA.take(materials[in_stratum].astype(np.intp) - 1, axis=0, mode="wrap").T
    soil = _blend(bank, spoil, loose / _COVERING_DEPTH)
    return _blend(soil, compacted, _MOST_DARKENED * packed).transpose(1, 2, 0)


def packing(compaction: Floats, loose: Floats, least_swell: float) -> Floats:
    """How strongly the simulator's `compaction` shows: from 0, for unpressed bank or spoil, to 1."""
    unpressed = np.where(loose > 0, 1 / (1 + least_swell), 1.0)
    return np.asarray(((compaction - unpressed) / (1 + _HARD_PACKED - unpressed)).clip(0.0, 1.0))


def least_swell(simulator: Simulator) -> float:
    """Spoil is a mixture, so only what is denser than this makes it is sure to have been pressed."""
    return min(soil.swell for soil in (simulator.soil, *(stratum.soil for stratum in simulator.strata)))


def light_on_slopes(along_x: Floats, along_y: Floats) -> Floats:
    """A factor for the colours of ground that rises so."""
    upward = 1 / np.sqrt(1 + along_x**2 + along_y**2)
    sunward = (_SUN[2] - _SUN[0] * along_x - _SUN[1] * along_y) * upward
    return np.asarray(_SKYLIGHT + _SUNLIGHT * np.maximum(sunward, 0.0))


def lit_faces(triangles: Floats, colour: Colour) -> Floats:
    """(n, 3, 3) colours of the corners. Both sides are alike, since a plate has no inside."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    sunward = abs(normals @ _SUN) / np.maximum(np.linalg.norm(normals, axis=1), np.finfo(float).tiny)
    return np.broadcast_to((_SKYLIGHT + _SUNLIGHT * sunward)[:, None, None] * colour, triangles.shape)


def _greatest_around(values: Floats) -> Floats:
    greatest = values.copy()
    for grid in (greatest, greatest.T):
        grid[1:] = np.fmax(grid[1:], grid[:-1])
        grid[:-1] = np.fmax(grid[:-1], grid[1:])
    return greatest


def _blend(under: Floats, over: Floats, share: Floats) -> Floats:
    return np.asarray(under + (over - under) * share.clip(0.0, 1.0))
