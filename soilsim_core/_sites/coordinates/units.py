"""A survey's units, and the refusal of those that are not lengths."""

from __future__ import annotations

import math
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..._support.extras import needing
from .crs import crs_units, parse_crs
from .grid import Bounds

if TYPE_CHECKING:
    from ..options import Options

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "us-ft": 1200 / 3937}
SPELLINGS = {
    r"m|met(er|re)s?": METRES["m"],
    r"cm|centimet(er|re)s?": METRES["cm"],
    r"mm|millimet(er|re)s?": METRES["mm"],
    r"km|kilomet(er|re)s?": 1000.0,
    r"in|inch(es)?": METRES["in"],
    r"yd|yards?": 0.9144,
    r"(international|intl?|i)?(ft|foot|feet)": METRES["ft"],
    r"(us(survey|s)?|survey)(ft|foot|feet)|(ft|foot|feet)us|sft": METRES["us-ft"],
}
SAME_UNIT = 1e-3  # the two feet count as one, since files name them loosely
LONGEST_SPELLING = 4  # words: U.S. survey feet
WORLD_PROJECTIONS = r'PROJECTION\["(Mercator|Equirectangular)'

Stated = tuple[float | None, float | None]  # metres to a unit of x and y, and of z, where a file says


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


def unit_named(text: str) -> float | None:
    """Metres to the unit, however it is spelled."""
    word = re.sub(r"[\W_]", "", text.lower())
    return next((metres for forms, metres in SPELLINGS.items() if re.fullmatch(forms, word)), None)


def leading_unit(text: str) -> float | None:
    """That which starts a remark such as `ft NAVD88` or `in metres above sea level`."""
    words = re.findall(r"[^\W_]+", re.sub(r"^\W*in[\s_]+(?=\w)", "", text.lower()))
    units = (unit_named("".join(words[:count])) for count in range(LONGEST_SPELLING, 0, -1))
    return next(filter(None, units), None)


def survey_units(
    path: Path,
    options: Options,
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
        _refuse_unless_planar(system, path, extent, command)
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


def is_like_degrees(extent: Bounds, steepness: float) -> bool:
    """For a survey that states no units. `steepness` is its range of heights over its width."""
    left, bottom, right, top = extent
    nearer, farther = sorted((max(-left, right), max(-bottom, top)))
    return nearer <= 90 and farther <= 360 and (steepness > 10 or max(right - left, top - bottom) < 0.01)


def refuse_if_like_degrees(path: Path, extent: Bounds, steepness: float, command: str = "gdalwarp") -> None:
    if is_like_degrees(extent, steepness):
        left, bottom, _, _ = extent
        raise ValueError(
            f"its x and y seem to be degrees, near ({left:g}, {bottom:g}). If they are metres, pass "
            f"unit='m'. If not, reproject it: {reprojection(path, left, bottom, command, 'EPSG:4326')}"
        )


def reprojection(path: Path, longitude: float, latitude: float, command: str, source: str = "") -> str:
    """The shell command that puts the file in its UTM zone. `command` is its start."""
    if abs(latitude) > 90:
        longitude, latitude = latitude, longitude
    utm = f"EPSG:{(32601 if latitude >= 0 else 32701) + int((longitude + 180) % 360 // 6)}"
    old = shlex.quote(str(path))

    def new(suffix: str) -> str:
        return shlex.quote(str(path.with_name(f"{path.stem}_utm{suffix}")))

    if command == "pdal":
        given = source and f" --filters.reprojection.in_srs={source}"
        return (
            f"pdal translate {old} {new('.las')} reprojection{given} --filters.reprojection.out_srs={utm} "
            + " ".join(f"--writers.las.offset_{axis}=auto" for axis in "xy")
        )
    if command == "CAD":
        return f"export it again in {utm}"
    if command == "cs2cs":
        return f"cs2cs -f %.3f EPSG:4326 {utm} < {old} > {new('.xyz')} (on rows of latitude longitude height)"
    given = source and f" -s_srs {source}"
    return f"{command}{given} -t_srs {utm} -ot Float32 -dstnodata -9999 {old} {new('.tif')}"


def _refuse_unless_planar(crs: Any, path: Path, extent: Bounds, command: str) -> None:
    with needing("sites"):
        from rasterio.warp import transform
    x, y = (extent[0] + extent[2]) / 2, (extent[1] + extent[3]) / 2
    if crs.is_geographic:
        raise ValueError(f"it is in degrees, not metres. Reproject it: {reprojection(path, x, y, command)}")
    wkt = crs.to_wkt()  # before rasterio 1.4, to_dict() may give only an EPSG code
    if "GEOCCS[" in wkt:
        raise ValueError("its coordinates are geocentric, so z is not up: reproject it to its UTM zone")
    is_web = "Pseudo-Mercator" in wkt or "Web_Mercator" in wkt
    if is_web or (re.search(WORLD_PROJECTIONS, wkt) and 'DATUM["WGS_1984"' in wkt):
        (longitude,), (latitude,) = transform("EPSG:3857" if is_web else crs, "EPSG:4326", [x], [y])
        raise ValueError(
            f"it is in {'Web Mercator' if is_web else 'a world map projection'}, which stretches lengths. "
            f"Reproject it: {reprojection(path, longitude, latitude, command)}"
        )
