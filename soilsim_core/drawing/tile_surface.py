"""Draw one tile of the ground as coloured triangles."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..simulator import Simulator
from ..terrain import Terrain, Window
from . import shading
from .layers import Layer
from .quadtree import Tile
from .strata_bands import banded, top_of
from .surface import Floats, Indices, grid_corners, grid_faces, slopes

# RViz rebuilds every triangle for each frame that it draws, so those that add less than this are merged.
HEIGHT_TOLERANCE = 0.05  # of the distance between a tile's corners
_COLOUR_TOLERANCE = 0.01
_RIMS: list[tuple[int | slice, int | slice]] = [np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]]
# For the corners of a skirt's two triangles: whether each is the next along the rim, and whether it hangs.
_SKIRT_STEPS, _SKIRT_DROPS = np.array([(0, 0, 1, 1, 0, 1), (0, 1, 0, 0, 1, 1)])


class _Axis(NamedTuple):
    """The cells that a tile reads along x or y. Beyond its own, one each way gives the slope at its rim."""

    runs: list[slice]  # the site's last cell may be out of step with the others
    own: slice  # of those read
    has_neighbour: tuple[bool, bool]  # before and after

    @classmethod
    def of(cls, tile: Tile, index: int, cells: int) -> "_Axis":
        stride, first, last = tile.stride, index * tile.side, cells - 1
        end = min(first + tile.side + stride, last)
        runs = [slice(max(first - stride, 0), end + 1, stride)]
        if end % stride:
            runs.append(slice(end, end + 1, 1))
        before, after = first > 0, first + tile.side < last
        return cls(runs, slice(1 if before else 0, -1 if after else None), (before, after))

    def offsets(self, cell_size: float, cells: int) -> Floats:
        """From the site's centre."""
        indices = np.concatenate([np.arange(run.start, run.stop, run.step) for run in self.runs])
        return np.asarray((indices - (cells - 1) / 2) * cell_size)


class TileSurface:
    """The ground of a tile as it was when this was made."""

    def __init__(self, simulator: Simulator, tile: Tile, layer: Layer | None = None) -> None:
        self._layer = layer
        self._terrain, self._strata = simulator.terrain, simulator.strata
        self._spacing = tile.stride * self._terrain.cell_size
        self._rows = _Axis.of(tile, tile.i, self._terrain.shape[0])
        self._columns = _Axis.of(tile, tile.j, self._terrain.shape[1])
        maps = simulator.heights, simulator.loose_depths, simulator.materials, simulator.compaction
        heights, loose, materials, compaction = map(self._read, maps)
        packed = shading.packing(compaction, loose, shading.least_swell(simulator))
        values = [self._read(layer.reader(simulator))] if layer else []
        self._maps = np.array([heights, loose, materials, packed, *values])

    def looks_like(self, other: "TileSurface") -> bool:
        """`other` is of the same tile."""
        return (
            self._terrain is other._terrain
            and (self._strata, self._layer) == (other._strata, other._layer)
            and self._maps.tobytes() == other._maps.tobytes()  # for which NaN equals NaN
        )

    def triangles(self) -> tuple[Floats, Floats]:
        """(n, 3, 3) corners, with x and y from the site's centre, and their colours."""
        cell_size, (nx, ny) = self._terrain.cell_size, self._terrain.shape
        if min(nx, ny) < 2:
            return np.empty((0, 3, 3)), np.empty((0, 3, 3))
        x, y = self._rows.offsets(cell_size, nx), self._columns.offsets(cell_size, ny)
        heights, loose, materials, packed, *values = self._maps
        survey = self._read(self._terrain.heights)
        cut = survey - (heights - loose)
        own = self._rows.own, self._columns.own
        light = shading.light_on_slopes(*slopes(x, y, heights))
        soil = shading.soil_colours(cut / cell_size, loose / cell_size, materials, packed)
        if self._layer:
            soil = self._layer.paint(values[0], soil)
        colours = (soil * light[..., None])[own]
        corners = grid_corners(x, y, heights)[own]
        tolerance = HEIGHT_TOLERANCE * self._spacing
        faces = grid_faces(corners[..., 2], colours * (tolerance / _COLOUR_TOLERANCE), tolerance)
        shared = self._rows.has_neighbour + self._columns.has_neighbour
        skirt = _skirt(corners[..., 2], faces, shared)
        points, shades = corners.reshape(-1, 3), colours.reshape(-1, 3)
        hem = corners - (0.0, 0.0, x[1] - x[0] + 4 * cell_size)
        for rim, is_shared in zip(_RIMS, shared, strict=True):
            if not is_shared:  # at the site's edge, a skirt would show
                hem[rim][:, 2] = corners[rim][:, 2] - HEIGHT_TOLERANCE * cell_size
        bands = np.empty((2, 0, 3, 3))
        shows_strata = not self._layer or self._layer.name == "material"
        if shows_strata and (deepest := int(np.nanmax(materials, initial=0))):
            tops = np.dstack([top_of(each, survey, self._heights_of) for each in self._strata[:deepest]])
            lit_corners = np.dstack([corners, light[own]])
            faces, pieces, unlit = banded(faces, lit_corners, soil[own], materials[own], tops[own], cell_size)
            bands = np.array([pieces[..., :3], unlit * pieces[..., 3:]])
        faces = np.concatenate([faces, *skirt])
        whole = (
            np.concatenate([points, hem.reshape(-1, 3)]).take(faces, axis=0),
            shades.take(faces, axis=0, mode="wrap"),
        )
        return np.concatenate([whole[0], bands[0]]), np.concatenate([whole[1], bands[1]])

    def _heights_of(self, surface: Terrain) -> Floats:
        return self._read(surface.heights)

    def _read(self, read: Callable[[Window], Floats]) -> Floats:
        strips = [[read((rows, columns)) for columns in self._columns.runs] for rows in self._rows.runs]
        return np.concatenate([np.concatenate(strip, axis=1) for strip in strips])


def _skirt(heights: Floats, faces: Indices, shared: tuple[bool, ...]) -> Iterator[Indices]:
    """A strip that hangs from each shared rim, to close the cracks beside a tile of another size.

    Its lower corners are numbered as if a second grid followed the first.
    """
    is_hole = np.isnan(heights).ravel()
    outline = is_hole.copy()  # holes, and the corners in use
    outline[faces] = True
    numbers = np.arange(heights.size).reshape(heights.shape)
    for rim in compress(_RIMS, shared):
        if (heights[rim] != heights[rim][0]).any():
            kept = numbers[rim][outline[numbers[rim]]]
            starts = np.flatnonzero(~(is_hole[kept[:-1]] | is_hole[kept[1:]]))
            yield (kept[starts[:, None] + _SKIRT_STEPS] + _SKIRT_DROPS * heights.size).reshape(-1, 3)
