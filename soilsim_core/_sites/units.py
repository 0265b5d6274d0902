"""A survey's coordinate reference system and units, and the refusal of those that are not lengths."""

from __future__ import annotations

import math
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._extras import needing
from .grid import Bounds

if TYPE_CHECKING:
    from .options import Options

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "us-ft": 1200 / 3937}
SPELLINGS = {
    r"m|met(er|re)s?": METRES["m"],
    r"cm|centimet(er|re)s?": METRES["cm"],
    r"mm|millimet(er|re)s?": METRES["mm"],
    r"km|kilomet(er|re)s?": 1000.0,
    r"in|inch(es)?": 0.0254,
    r"yd|yards?": 0.9144,
    r"(international|intl?|i)?(ft|foot|feet)": METRES["ft"],
    r"(us(survey|s)?|survey)(ft|foot|feet)|(ft|foot|feet)us|sft": METRES["us-ft"],
}
LONGEST_SPELLING = 4  # words: U.S. survey feet
WORLD_PROJECTIONS = r'PROJECTION\["(Mercator|Equirectangular)'

Stated = tuple[float | None, float | None]  # metres to a unit of x and y, and of z, where a file says


@dataclass(frozen=True)
class Units:
    crs: str | None = None  # WKT
    across: float = 1.0  # metres to a unit of x and y
    up: float = 1.0  # metres to a unit of height
    assumed: bool = False  # nothing said what x and y are in, so they may be degrees

    def heights_only(self) -> Units:
        """For a raster whose x and y are known to be in metres."""
        return Units(self.crs, up=self.up)


def unit_named(text: str) -> float | None:
    """Metres to the unit, however it is spelled."""
    word = re.sub(r"[\W_]", "", text.lower())
    return next((metres for forms, metres in SPELLINGS.items() if re.fullmatch(forms, word)), None)


def leading_unit(text: str) -> float | None:
    """That which starts a remark such as `ft NAVD88` or `in metres above sea level`."""
    words = re.findall(r"[^\W_]+", re.sub(r"^\W*in[\s_]+(?=\w)", "", text.lower()))
    units = (unit_named("".join(words[:count])) for count in range(LONGEST_SPELLING, 0, -1))
    return next(filter(None, units), None)


def share_a_plane(a: str, b: str) -> bool:
    """Whether two coordinate systems have one projection, whatever their names, units and datums."""
    if a == b:
        return True
    (method, terms), (other_method, others) = _projection(a), _projection(b)
    return method == other_method and all(
        math.isclose(terms.get(name, 0), others.get(name, 0)) for name in terms | others
    )


def _projection(text: str) -> tuple[list[str], dict[str, float]]:
    """Its method, if it has one, and its terms, with lengths in metres."""
    crs = parse_crs(text)
    wkt = crs.to_wkt()  # before rasterio 1.4, to_dict() may give only an EPSG code
    terms = {
        name: float(value) * (crs.units_factor[1] if name.startswith("false_") else 1)
        for name, value in re.findall(r'PARAMETER\["([^"]*)",([^,\]]+)', wkt)
    }
    return re.findall(r'PROJECTION\["([^"]*)"', wkt), terms


def parse_crs(text: str) -> Any:
    """From WKT or `EPSG:n` only: GDAL's wider syntax includes URLs and the names of files."""
    with needing("sites"):
        import rasterio
    try:
        with rasterio.Env():
            if code := re.fullmatch(r"EPSG:\d+(\+\d+)?", text.strip().upper()):
                return rasterio.CRS.from_user_input(code[0])
            return rasterio.CRS.from_wkt(text.strip())
    except ValueError:
        raise ValueError(
            f"the coordinate system {text[:60]!r} is neither WKT nor a known EPSG code: "
            "pass one, as in crs='EPSG:32611'"
        ) from None


def crs_units(crs: Any) -> tuple[float, float | None]:
    """Metres to its horizontal unit, and to its vertical unit if it has one."""
    vertical = re.search(r'VERT_?CS\[.*?UNIT\["[^"]*",\s*([\d.eE+-]+)', crs.to_wkt())
    return crs.units_factor[1], float(vertical[1]) if vertical else None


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
    if asked and up == across:  # one unit was stated for all three, so it is overruled for all
        up = None
    if crs := options.crs or crs:
        system = parse_crs(crs)
        _refuse_unless_planar(system, path, extent, command)
        crs, (across, vertical) = system.to_wkt(), crs_units(system)
        up = up or vertical
        if asked and not math.isclose(asked, across):
            raise ValueError(
                f"unit is {options.unit!r}, but its coordinate system is in {system.units_factor[0]}"
            )
    up = METRES.get(options.height_unit or "") or up or asked
    across = across if crs else asked or across
    if up is None and across not in (None, 1.0):
        raise ValueError(
            f"its x and y are in units of {across:g} m, and it does not say what its heights are in: "
            f"pass height_unit as one of {list(METRES)}"
        )
    return Units(crs, across or 1.0, up or 1.0, assumed=across is None)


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
