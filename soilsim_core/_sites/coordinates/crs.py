"""Parse and compare coordinate reference systems, and find their units, through rasterio."""

import math
import re
from typing import Any

from ..._support.extras import needing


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
            return rasterio.CRS.from_wkt(_as_compound(_with_true_feet(text.strip())))
    except ValueError:
        raise ValueError(
            f"the coordinate system {text[:60]!r} is neither WKT nor a known EPSG code: "
            "pass one, as in crs='EPSG:32611'"
        ) from None


def crs_units(crs: Any) -> tuple[float, float | None]:
    """Metres to its horizontal unit, and to its vertical unit if it has one: negative for depths."""
    wkt = crs.to_wkt()
    if vertical := _node(wkt, "VERT_CS"):
        unit = re.search(r'UNIT\["[^"]*",\s*([\d.eE+-]+)', vertical)
        is_depth = ",DOWN]" in vertical
    else:  # one with three axes of its own comes as WKT 2
        unit = re.search(r',(?:up|down),(?:ORDER\[\d\],)?LENGTHUNIT\["[^"]*",([\d.eE+-]+)', wkt)
        is_depth = ",down," in wkt
    return crs.units_factor[1], float(unit[1]) * (-1 if is_depth else 1) if unit else None


def horizontal_part(wkt: str) -> str:
    return _node(wkt, "PROJCS|LOCAL_CS") or wkt


def _as_compound(wkt: str) -> str:
    """Some writers put the vertical system inside the projected one, where GDAL drops it."""
    horizontal = _node(wkt, "PROJCS|LOCAL_CS")
    if not (vertical := _node(horizontal, "VERT_?CS")):
        return wkt
    before, _, after = horizontal.partition(vertical)
    return f'COMPD_CS["unknown",{before.rstrip().removesuffix(",")}{after},{vertical}]'


def _with_true_feet(wkt: str) -> str:
    """Some writers name a vertical unit of feet, and give its length as 1."""

    def mended(unit: re.Match[str]) -> str:
        return f'UNIT["{unit[1]}",{1200 / 3937 if "us" in unit[1].lower() else 0.3048}'

    vertical = _node(wkt, "VERT_?CS")
    false_feet = r'(?i)UNIT\["([^"]{0,20}f(?:oo|ee)t[^"]{0,20})",\s*1(?:\.0*)?(?=\s*[],])'
    return wkt.replace(vertical, re.sub(false_feet, mended, vertical))


def _node(wkt: str, keyword: str) -> str:
    """The first with that keyword, up to its closing bracket, or else an empty string."""
    if start := re.search(rf"\b({keyword})\s*\[", wkt):
        depth = 0
        for token in re.finditer(r'"[^"]*"|[][]', wkt[start.start() :]):
            depth += {"[": 1, "]": -1}.get(token[0], 0)
            if not depth:
                return wkt[start.start() : start.start() + token.end()]
    return ""
