"""Colour any points of the ground, as the markers of RViz colour its corners."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..simulator import Simulator
from . import shading
from .strata_bands import top_of
from .surface import Floats

_MOST_CELLS = 1200  # along a side; a picture shows no more
_WALL = 0.5  # the upward part of a normal under which no loose soil lies


class SoilMaps(NamedTuple):
    """Grids at `x` and `y`, as a simulator or its topics give them."""

    x: Floats
    y: Floats
    heights: Floats
    survey: Floats
    loose_depths: Floats
    materials: Floats
    packing: Floats  # from `shading.packing`
    tops: list[Floats]  # of the strata
    cell_size: float

    @classmethod
    def around(cls, sim: Simulator, points: Floats) -> SoilMaps:
        terrain = sim.terrain
        low, high = (
            points[:, :2].min(axis=0) - terrain.cell_size,
            points[:, :2].max(axis=0) + terrain.cell_size,
        )
        rows, columns = (
            slice(cells.start, cells.stop, (cells.stop - cells.start) // _MOST_CELLS + 1)
            for cells in terrain.window((*low, *high))
        )
        window = rows, columns
        survey, loose = terrain.heights(window), sim.loose_depths(window)
        packing = shading.packing(sim.compaction(window), loose, shading.least_swell(sim))
        tops = [top_of(each, survey, lambda surface: surface.heights(window)) for each in sim.strata]
        grids = sim.heights(window), survey, loose, sim.materials(window), packing
        return cls(terrain.x[rows], terrain.y[columns], *grids, tops, terrain.cell_size)

    def colours_at(self, points: Floats, normals: Floats) -> Floats:
        """A wall is one cell wide, so it takes the colour of its top, in bands where it cuts strata."""
        cut, loose = self.survey - self.heights + self.loose_depths, self.loose_depths
        grid = shading.soil_colours(
            cut / self.cell_size, loose / self.cell_size, self.materials, self.packing
        )
        colours = np.where(np.isnan(grid), shading.UNTOUCHED, grid).astype(np.float32).reshape(-1, 3)
        (rows, u), (columns, v) = _between(self.x, points[:, 0]), _between(self.y, points[:, 1])
        corners = (rows[:, None] * len(self.y) + columns).reshape(4, -1)
        weights = (u[:, None] * v).reshape(4, -1, 1)
        found: Floats = (weights * colours.take(corners, axis=0)).sum(axis=0)
        (walls,) = np.nonzero(normals[:, 2] < _WALL)
        highest = corners[
            np.nan_to_num(self.heights.take(corners[:, walls]), nan=-np.inf).argmax(axis=0), walls
        ]
        found[walls] = colours[highest]
        for material, top in enumerate(self.tops, 1):
            is_under = (points[walls, 2] < top.take(highest)) & (material > self.materials.take(highest))
            found[walls[is_under]] = shading.stratum_colour(material)
        return found


def _between(centres: Floats, positions: Floats) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the centres on either side of each position, and their weights."""
    place = np.interp(positions, centres, np.arange(len(centres)))
    before = place.astype(np.intp)
    share = (place - before).astype(np.float32)
    return np.array([before, np.minimum(before + 1, len(centres) - 1)]), np.array([1 - share, share])
