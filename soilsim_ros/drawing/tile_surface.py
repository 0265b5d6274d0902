"""Draw one tile of the ground as coloured triangles."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from soilsim_core import Simulator, Window
from soilsim_ros.drawing import shading
from soilsim_ros.drawing.quadtree import Tile
from soilsim_ros.drawing.surface import Floats, grid_corners, grid_faces, slopes

# RViz rebuilds every triangle for each frame that it draws, so those that add less than this are merged.
HEIGHT_TOLERANCE = 0.05  # of the distance between a tile's corners
_COLOUR_TOLERANCE = 0.01
_RIMS: list[tuple[int | slice, int | slice]] = [np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]]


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

    def __init__(self, simulator: Simulator, tile: Tile) -> None:
        self._terrain = simulator.terrain
        self._spacing = tile.stride * self._terrain.cell_size
        self._rows = _Axis.of(tile, tile.i, self._terrain.shape[0])
        self._columns = _Axis.of(tile, tile.j, self._terrain.shape[1])
        self._heights, self._loose = self._read(simulator.heights), self._read(simulator.loose_depths)

    def looks_like(self, other: "TileSurface") -> bool:
        """`other` is of the same tile."""
        return (
            self._terrain is other._terrain
            and self._heights.tobytes() == other._heights.tobytes()  # for which NaN equals NaN
            and self._loose.tobytes() == other._loose.tobytes()
        )

    def triangles(self) -> tuple[Floats, Floats]:
        """(n, 3, 3) corners, with x and y from the site's centre, and their colours."""
        cell_size, (nx, ny) = self._terrain.cell_size, self._terrain.shape
        if min(nx, ny) < 2:
            return np.empty((0, 3, 3)), np.empty((0, 3, 3))
        x, y = self._rows.offsets(cell_size, nx), self._columns.offsets(cell_size, ny)
        cut = self._read(self._terrain.heights) - (self._heights - self._loose)
        own = self._rows.own, self._columns.own
        light = shading.light_on_slopes(*slopes(x, y, self._heights))
        colours = (shading.soil_colours(cut / cell_size, self._loose / cell_size) * light[..., None])[own]
        corners = grid_corners(x, y, self._heights)[own]
        tolerance = HEIGHT_TOLERANCE * self._spacing
        faces = grid_faces(corners[..., 2], colours * (tolerance / _COLOUR_TOLERANCE), tolerance)
        outline = np.isnan(corners[..., 2])  # holes, and the corners in use
        outline.flat[faces] = True
        parts = [(corners.reshape(-1, 3).take(faces, axis=0), colours.reshape(-1, 3).take(faces, axis=0))]
        for rim, is_shared in zip(_RIMS, self._rows.has_neighbour + self._columns.has_neighbour, strict=True):
            if is_shared and (corners[rim][:, 2] != corners[rim][0, 2]).any():
                kept, depth = outline[rim], x[1] - x[0] + 4 * cell_size
                parts.append(_skirt(corners[rim][kept], colours[rim][kept], depth))
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def _read(self, layer: Callable[[Window], Floats]) -> Floats:
        strips = [[layer((rows, columns)) for columns in self._columns.runs] for rows in self._rows.runs]
        return np.concatenate([np.concatenate(strip, axis=1) for strip in strips])


def _skirt(rim: Floats, colours: Floats, depth: float) -> tuple[Floats, Floats]:
    """A strip that hangs from a rim, to close the cracks beside a tile of another size."""
    count = len(rim)
    starts = np.flatnonzero(np.isfinite(rim[:-1, 2] + rim[1:, 2]))
    faces = np.add.outer(starts, (0, count, 1, 1, count, count + 1)).reshape(-1, 3)
    corners = np.concatenate([rim, rim - (0.0, 0.0, depth)])
    return corners.take(faces, axis=0), colours.take(faces, axis=0, mode="wrap")
