"""Measure cut and fill: how far the ground is from the surface that it is meant to have."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._sites.coordinates.crs import horizontal_part
from ._sites.formats.by_suffix import write_site
from ._sites.relief import QUANTA
from ._support.arguments import instance, number
from ._support.files import AnyPath
from .simulator import Simulator
from .surfaces import load_design, refuse_other_cells
from .terrain import Terrain, Window

__all__ = ["DEFAULT_TOLERANCE", "CutFill", "Volumes", "load_design"]

DEFAULT_TOLERANCE = 0.05  # metres
# Sums are kept for squares of this many cells a side, and only those that have changed are summed anew.
_BLOCK = 32


class Volumes(NamedTuple):
    """In cubic metres, as the soil lies."""

    cut: float
    fill: float


class CutFill:
    """Holds a simulator's ground against a design on the same cells, and keeps up with the digging.

    Only cells where both have a height count. `tolerance` is in metres, above or below the design.

    >>> from soilsim_core import Soil
    >>> sim = Simulator(Terrain.flat(size=(2.0, 2.0), cell_size=1.0), Soil())
    >>> job = CutFill(sim, Terrain.from_heights([[-0.5, 0.0], [0.25, 0.0]], cell_size=1.0))
    >>> job.remaining(), job.share_within_tolerance()
    (Volumes(cut=0.5, fill=0.25), 0.5)
    """

    def __init__(self, simulator: Simulator, design: Terrain, tolerance: float = DEFAULT_TOLERANCE) -> None:
        instance("design", design, Terrain)
        _refuse_other_site(design, simulator)
        self._simulator, self._design = simulator, design
        self._tolerance = number("tolerance", tolerance, 0.0)
        nx, ny = design.shape
        # Each square's depths to cut and to fill, its cells within the tolerance, and its cells that count.
        self._sums = np.zeros((4, _blocks(slice(0, nx)).stop, _blocks(slice(0, ny)).stop))
        self._revision = simulator.revision
        for i in range(0, nx, _BLOCK):
            row = slice(i, i + _BLOCK)
            (designed,) = np.nonzero(~np.isnan(design.heights((row, slice(None)))).all(axis=0))
            if designed.size:
                self._sum_up((row, slice(designed[0], designed[-1] + 1)))

    @property
    def design(self) -> Terrain:
        return self._design

    @property
    def tolerance(self) -> float:
        return self._tolerance

    def remaining(self) -> Volumes:
        """The soil above the design, and the room under it."""
        self._catch_up()
        return Volumes(*(self._sums[:2].sum(axis=(1, 2)) * self._design.cell_size**2).tolist())

    def share_within_tolerance(self) -> float:
        """Of the design's area, from 0 to 1. NaN if it lies only over holes."""
        self._catch_up()
        within, counted = self._sums[2:].sum(axis=(1, 2))
        return float(within / counted) if counted else math.nan

    def depths(self, window: Window | None = None) -> NDArray[np.float64]:
        """The ground less the design: positive to cut, negative to fill, and NaN where either has a hole."""
        return self._simulator.heights(window) - self._design.heights(window)

    def is_within_tolerance(self, window: Window | None = None) -> NDArray[np.bool_]:
        """For each cell, laid out as `depths` is."""
        return self._is_within(self.depths(window))

    def save(self, path: AnyPath) -> None:
        """Write `depths` in metres to a GeoTIFF or a .npy file, placed in the survey's coordinates."""
        site = self._simulator.terrain
        write_site(Path(path), site._survey_grid, self.depths, site.crs and horizontal_part(site.crs))

    def switch_to(self, simulator: Simulator) -> None:
        """Follow another on the same cells. On the same `Terrain`, only what the two have dug is summed."""
        _refuse_other_site(self._design, simulator)
        if simulator.terrain is self._simulator.terrain:
            worked = self._simulator.changes(0)
        else:
            nx, ny = self._design.shape
            worked = [(slice(i, min(i + _BLOCK, nx)), slice(0, ny)) for i in range(0, nx, _BLOCK)]
        self._simulator, self._revision = simulator, 0
        for window in worked:
            self._sum_up(window)

    def _catch_up(self) -> None:
        revision = self._simulator.revision  # first, since another thread may step meanwhile
        for window in self._simulator.changes(self._revision):
            self._sum_up(window)
        self._revision = revision

    def _is_within(self, depths: NDArray[np.float64]) -> NDArray[np.bool_]:
        """With a quantum to spare, since both heights were rounded."""
        return np.abs(depths) <= self._tolerance + self._design.cell_size / QUANTA

    def _sum_up(self, window: Window) -> None:
        i, j = map(_blocks, window)
        depths = self.depths((_cells(i), _cells(j)))
        # fmax passes over NaN.
        sums = np.array([np.fmax(depths, 0), np.fmax(-depths, 0), self._is_within(depths), ~np.isnan(depths)])
        for axis in (2, 1):
            sums = np.add.reduceat(sums, range(0, sums.shape[axis], _BLOCK), axis)
        self._sums[:, i, j] = sums


def _refuse_other_site(design: Terrain, simulator: Simulator) -> None:
    instance("simulator", simulator, Simulator)
    refuse_other_cells(design, simulator.terrain, "the design")


def _blocks(cells: slice) -> slice:
    return slice(cells.start // _BLOCK, (cells.stop - 1) // _BLOCK + 1)


def _cells(blocks: slice) -> slice:
    return slice(blocks.start * _BLOCK, blocks.stop * _BLOCK)
