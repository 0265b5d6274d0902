"""Describe where an episode is worked, and draw such places at random."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from .._support.arguments import instance, number, numbers
from ..machines.parts import Floats
from ..pose import Pose
from ..simulator import Simulator
from ..soil import Soil
from ..stratum import Stratum
from ..terrain import Terrain

SOILS = "sand", "gravel", "loam", "clay"
_WAVES = 4


@dataclass(frozen=True)
class Site:
    """An environment works on a copy of `sim`, with the machine at `position`: by default the middle.

    With no `design` or `spoil`, a task that needs one lays its own ahead of the machine.
    """

    sim: Simulator
    position: tuple[float, float] | None = None
    heading: float = 0.0
    design: Terrain | None = None  # on the site's cells, with holes where there is no work
    spoil: tuple[float, float, float] | None = None  # the x, y and radius of the place for the pile

    def __post_init__(self) -> None:
        instance("sim", self.sim, Simulator)
        for name, count in ("position", 2), ("spoil", 3):
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, numbers(name, values, count))
        number("heading", self.heading)
        if self.spoil:
            number("the radius of spoil", self.spoil[2], 0.0)
        if self.design is not None:
            instance("design", self.design, Terrain)

    @property
    def start(self) -> Pose:
        """The machine's, at height 0."""
        return Pose.from_angles((*(self.position or self.sim.terrain.center), 0.0), yaw=self.heading)

    def cells_from_start(self) -> tuple[Floats, Floats]:
        """How far each cell is ahead of the machine's start, and to its left."""
        (x, y, _), cos, sin = self.start.position, math.cos(self.heading), math.sin(self.heading)
        east, north = self.sim.terrain.x[:, None] - x, self.sim.terrain.y - y
        return east * cos + north * sin, north * cos - east * sin

    def surface(self, heights: Floats) -> Terrain:
        """On the site's cells."""
        site = self.sim.terrain
        relief = Terrain.from_heights(heights, site.cell_size)._relief
        return Terrain._assemble(site._grid, relief, site.origin, site.crs)


def random_soil(random: Generator, names: Sequence[str]) -> Soil:
    """One of those presets, with its strength and its weight changed a little."""
    soil = Soil.preset(names[int(random.integers(len(names)))])
    strength, friction, weight = random.uniform((0.6, 0.9, 0.9), (1.4, 1.1, 1.1)).tolist()
    return replace(
        soil,
        cohesion=soil.cohesion * strength,
        friction_angle=soil.friction_angle * friction,
        density=soil.density * weight,
    )


def random_strata(random: Generator, names: Sequence[str], deepest: float) -> list[Stratum]:
    """None, one or two."""
    depths = np.sort(random.uniform(0.2, 1.0, random.integers(3))) * deepest
    return [Stratum(random_soil(random, names), depth) for depth in depths.tolist()]


def rolling_ground(random: Generator, x: Floats, y: Floats, height: float, length: float) -> Floats:
    """Waves of about that height above their mean, and from half to twice that length."""
    waves, phases = 2 * math.pi / length * 2 ** random.uniform(-1, 1, (2, _WAVES, 1)), 2 * math.pi
    along, across = (
        np.sin(k * t + random.uniform(0, phases, k.shape)) for k, t in zip(waves, (x, y), strict=True)
    )
    return np.asarray(np.einsum("ki,kj->ij", along * (height / math.sqrt(_WAVES)), across))


def mound(x: Floats, y: Floats, middle: tuple[float, float], spread: tuple[float, float]) -> Floats:
    """A bell of height 1."""
    along, across = (np.exp(-(((t - m) / s) ** 2)) for t, m, s in zip((x, y), middle, spread, strict=True))
    return np.outer(along, across)
