"""Colour the ground by one of its maps, such as its height or its cut and fill, in place of its soil."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..simulator import Simulator
from ..terrain import Terrain, Window
from . import shading
from .shading import Colour
from .surface import Floats

SOIL, CUT_AND_FILL = "soil", "cut and fill"
LAYERS = (SOIL, "height", "loose depth", "material", "compaction", CUT_AND_FILL)

_RISING = ((0.27, 0.25, 0.52), (0.18, 0.46, 0.56), (0.25, 0.66, 0.50), (0.62, 0.80, 0.36), (0.90, 0.86, 0.45))
_DIVERGING = ((0.18, 0.38, 0.72), (0.86, 0.86, 0.84), (0.76, 0.22, 0.18))
_SAMPLED = 1024  # cells a side, at most, from which a range is found
_BLANK_RANGE = 20  # cells: the range of a map that shows nothing yet


@dataclass(frozen=True)
class Layer:
    """A map, and its colours, which are evenly spaced from `low` to `high`."""

    name: str
    unit: str
    low: float
    high: float
    palette: tuple[Colour, ...]
    design: Terrain | None = None

    @classmethod
    def of(cls, name: str, simulator: Simulator, design: Terrain | None = None) -> "Layer":
        """Any of `LAYERS` but the soil, with a range that fits the site as it is now."""
        if name == "material":
            strata = map(shading.stratum_colour, range(1, len(simulator.strata) + 1))
            return cls(name, "", 0, len(simulator.strata), (shading.UNTOUCHED, *strata))
        if name == "compaction":
            soils = simulator.soil, *(stratum.soil for stratum in simulator.strata)
            low = min(1 / (1 + each.swell) for each in soils)
            high = max(1 + each.compaction for each in soils)
            return cls(name, "of the bank's density", low, max(high, low + 0.01), _RISING)
        sample = slice(None, None, max(simulator.terrain.shape) // _SAMPLED + 1)
        values = _reader(name, simulator, design)((sample, sample))
        known = values[~np.isnan(values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
        cell = simulator.terrain.cell_size
        blank = _BLANK_RANGE * cell
        if name == "height":
            margin = 0.0 if high - low > cell else blank
            return cls(name, "m", low - margin, high + margin, _RISING)
        most = max(-low, high) if max(-low, high) > cell else blank
        if name == CUT_AND_FILL:
            return cls(name, "m", -most, most, _DIVERGING, design)
        return cls(name, "m", 0.0, most, _RISING)

    def reader(self, simulator: Simulator) -> Callable[[Window], Floats]:
        return _reader(self.name, simulator, self.design)

    def paint(self, values: Floats, soil: Floats) -> Floats:
        """(nx, ny, 3). Where there is no value, as outside a design, the colours of the `soil` stay."""
        stops = np.linspace(self.low, self.high, len(self.palette))
        colours = np.dstack([np.interp(values, stops, channel) for channel in np.transpose(self.palette)])
        return np.where(np.isnan(values)[..., None], soil, colours)


def _reader(name: str, simulator: Simulator, design: Terrain | None) -> Callable[[Window], Floats]:
    if name == CUT_AND_FILL and design:
        return lambda window: simulator.heights(window) - design.heights(window)
    if name == "height":  # as the survey has it
        return lambda window: simulator.heights(window) + simulator.terrain.origin[2]
    return {
        "loose depth": simulator.loose_depths,
        "material": simulator.materials,
        "compaction": simulator.compaction,
    }[name]
