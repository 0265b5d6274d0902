"""Settle a survey's units, from what its file states and what the caller asks."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .crs import crs_units, parse_crs
from .grid import Bounds
from .reprojection import refuse_unless_planar
from .units import METRES, SAME_UNIT, Stated


@dataclass(kw_only=True)
class UnitOptions:
    """See `Terrain.load`."""

    crs: str | None = None
    unit: str | None = None
    height_unit: str | None = None


@dataclass(frozen=True)
class Units:
    crs: str | None = None  # WKT
    across: float = 1.0  # metres to a unit of x and y
    up: float = 1.0  # metres to a unit of height; negative for depths
    assumed: bool = False  # nothing said what x and y are in, so they may be degrees

    def heights_only(self) -> Units:
        """For a raster whose x and y are known to be in metres."""
        return Units(self.crs, up=self.up)

    def upward(self) -> Units:
        """For values that are known to be heights, even if the coordinate system counts depths."""
        return replace(self, up=abs(self.up))


def survey_units(
    path: Path,
    options: UnitOptions,
    extent: Bounds,
    crs: str | None = None,
    stated: Stated = (None, None),
    command: str = "gdalwarp",
) -> Units:
    """Weigh the options against the file's `crs`, and against the units that it `stated` elsewhere."""
    across, up = stated
    asked = METRES.get(options.unit or "")
    if asked and up == across != asked:  # one unit was stated for all three, so it is overruled for all
        up = None
    vertical = None
    if crs := options.crs or crs:
        system = parse_crs(crs)
        refuse_unless_planar(system, path, extent, command)
        crs, vertical = system.to_wkt(), crs_units(system)[1]
        across = _settled_unit(system, across, options.unit)
    else:
        across = asked or across
    up = METRES.get(options.height_unit or "") or up or vertical or asked
    if up is None and across not in (None, 1.0):
        raise ValueError(
            f"its x and y are in units of {across:g} m, and it does not say what its heights are in: "
            f"pass height_unit as one of {list(METRES)}"
        )
    return Units(crs, across or 1.0, math.copysign(up or 1.0, vertical or 1.0), assumed=across is None)


def _settled_unit(system: Any, stated: float | None, unit: str | None) -> float:
    """Metres to a unit of x and y. The option `unit` decides only where the file contradicts itself."""
    name, own = system.units_factor
    if unit and not math.isclose(METRES[unit], own):
        if math.isclose(stated or own, own):
            raise ValueError(f"unit is {unit!r}, but its coordinate system is in {name}")
        return METRES[unit]
    if stated and not unit and not math.isclose(stated, own, rel_tol=SAME_UNIT):
        raise ValueError(
            f"its coordinate system is in {name}, but it states a unit of {stated:g} m: "
            f"pass the right one as unit, one of {list(METRES)}"
        )
    return float(own)
