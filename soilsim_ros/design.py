"""The surface that the site is meant to have, and the earthworks that are left to reach it."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from soilsim_core import Simulator, Terrain
from soilsim_core._sites.units import share_a_plane
from soilsim_core.terrain import Window

# Volumes are kept for squares of this many cells a side, and only those that have changed are summed anew.
_BLOCK = 32


class Volumes(NamedTuple):
    """In cubic metres, as the soil lies."""

    cut: float
    fill: float


class Design:
    """A file of heights. `options` are `Terrain.load`'s."""

    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        self._path, self._options = path, options
        self._last: tuple[dict[str, Any], Terrain] | None = None

    def on(self, site: Terrain) -> Terrain:
        """On the site's cells and in its frame, with holes where the design says nothing."""
        origin = east, north, _ = tuple(self._options.get("origin", site.origin))
        left, bottom, right, top = site.bounds
        bounds = left + east, bottom + north, right + east, top + north
        place: dict[str, Any] = {"cell_size": site.cell_size, "bounds": bounds, "origin": origin}
        if self._last is None or self._last[0] != place:
            self._last = place, Terrain.load(self._path, **self._options | place)
        design = self._last[1]
        if (
            site.crs
            and design.crs
            and "origin" not in self._options
            and not share_a_plane(site.crs, design.crs)
        ):
            raise ValueError(
                f"{self._path.name} and the site have different coordinate systems: "
                "reproject it, or give design.crs if its own is wrong"
            )
        return design


class CutFill:
    """Holds a simulator's ground against a design that is on the same cells."""

    def __init__(self, simulator: Simulator, design: Terrain) -> None:
        self._simulator, self.design = simulator, design
        nx, ny = design.shape
        self._blocks = np.zeros((2, _blocks(slice(0, nx)).stop, _blocks(slice(0, ny)).stop))
        self._revision = simulator.revision
        for i in range(0, nx, _BLOCK):
            row = slice(i, i + _BLOCK)
            (designed,) = np.nonzero(~np.isnan(design.heights((row, slice(None)))).all(axis=0))
            if designed.size:
                self._sum_up((row, slice(designed[0], designed[-1] + 1)))

    def switch_to(self, simulator: Simulator) -> None:
        """Another on the same terrain. This costs only as much as the two have changed."""
        worked = self._simulator.changes(0)
        self._simulator, self._revision = simulator, 0
        for window in worked:
            self._sum_up(window)

    def remaining(self) -> Volumes:
        for window in self._simulator.changes(self._revision):
            self._sum_up(window)
        self._revision = self._simulator.revision
        return Volumes(*(self._blocks.sum(axis=(1, 2)) * self.design.cell_size**2).tolist())

    def _sum_up(self, window: Window) -> None:
        i, j = map(_blocks, window)
        cells = _cells(i), _cells(j)
        excess = self._simulator.heights(cells) - self.design.heights(cells)
        depths = np.fmax([excess, -excess], 0.0)  # fmax passes over NaN
        for axis in (2, 1):
            depths = np.add.reduceat(depths, range(0, depths.shape[axis], _BLOCK), axis)
        self._blocks[:, i, j] = depths


def _blocks(cells: slice) -> slice:
    return slice(cells.start // _BLOCK, (cells.stop - 1) // _BLOCK + 1)


def _cells(blocks: slice) -> slice:
    return slice(blocks.start * _BLOCK, blocks.stop * _BLOCK)
