"""Refuse a survey whose x and y are not lengths on a plane, and give the command that reprojects it."""

import re
import shlex
from pathlib import Path
from typing import Any

from ..._support.extras import needing
from .grid import Bounds

WORLD_PROJECTIONS = r'PROJECTION\["(Mercator|Equirectangular)'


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


def refuse_unless_planar(crs: Any, path: Path, extent: Bounds, command: str) -> None:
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
