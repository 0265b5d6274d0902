"""Read LAS and LAZ point clouds, through laspy."""

import math
import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.extras import needing
from ..coordinates.crs import crs_units, parse_crs
from ..coordinates.grid import Bounds, refuse_if_apart
from ..coordinates.reprojection import refuse_if_like_degrees
from ..coordinates.survey_units import Units, survey_units
from ..coordinates.units import METRES
from ..gridding.points import refuse_too_many, steepness, usable
from ..gridding.raster import Floats
from ..options import Options

GROUND = (2, 8)  # ground, and its key points
ROAD = 11  # in the point formats of LAS 1.4; older files use it for anything, such as canopy
FIRST_FORMAT_WITH_ROAD = 6
UNCLASSIFIED = (0, 1)
RIM = 25.0  # metres kept around the bounds, for triangles to reach
CHUNK = 500_000  # points
COUNTS = struct.Struct("<4s21xB74xI139xI")  # from the header
MOST_RECORDS = 10_000  # of metadata

# GeoTIFF's keys, and its codes for units.
MODEL, GEOGRAPHIC, PROJECTED, ACROSS_UNIT, VERTICAL, UP_UNIT = 1024, 2048, 3072, 3076, 4096, 4099
UNIT_CODES = {9001: METRES["m"], 9002: METRES["ft"], 9003: METRES["us-ft"]}


def read_las(path: Path, options: Options) -> tuple[Floats, str | None]:
    options.allow_only("a LAS file", "max_gap", "classes")
    with needing("sites"):
        import laspy
        import lazrs
    try:
        _refuse_false_counts(path)
        # The parallel decoder ends the process if a damaged file asks it for too much memory.
        with laspy.open(path, laz_backend=laspy.LazBackend.Lazrs) as reader:
            header = reader.header
            end = header.offset_to_point_data + header.point_count * header.point_format.size
            if not header.are_points_compressed and end > path.stat().st_size:
                raise ValueError(f"it is cut short of its {header.point_count:,} points")
            extent = header.x_min, header.y_min, header.x_max, header.y_max
            units = _units(header, path, options, extent)
            points = usable(_ground(reader, options, units, extent), options.nodata)
    except (laspy.LaspyException, lazrs.LazrsError, struct.error, EOFError, OverflowError) as error:
        raise ValueError(f"it is damaged, or not a LAS or LAZ file ({error})") from None
    except MemoryError:
        raise ValueError("it is damaged, or its points do not fit in memory") from None
    if units.assumed:
        refuse_if_like_degrees(path, extent, steepness(points), "pdal")
    points *= units.across, units.across, units.up
    return points, units.crs


def _refuse_false_counts(path: Path) -> None:
    """laspy reads as many records as the header claims, however far past the end of the file."""
    with path.open("rb") as file:
        signature, minor_version, records, extended = COUNTS.unpack(file.read(COUNTS.size).ljust(COUNTS.size))
    if signature == b"LASF" and records + (extended if minor_version >= 4 else 0) > MOST_RECORDS:
        raise ValueError(f"it is damaged: its header claims over {MOST_RECORDS:,} records")


def _units(header: Any, path: Path, options: Options, extent: Bounds) -> Units:
    """laspy's own `parse_crs` needs pyproj, and passes over the vertical unit."""
    records = [*header.vlrs, *(header.evlrs or ())]
    keys = {key.id: key.value_offset for record in records for key in getattr(record, "geo_keys", ())}
    codes = {key: code for key, code in keys.items() if 1024 <= code <= 32766}  # others are not EPSG's
    texts = [record.string for record in records if type(record).__name__ == "WktCoordinateSystemVlr"]
    crs = texts[0].strip("\0 '") if texts else None
    # Early files have a datum's code, 5101 to 5199, where the vertical system's belongs.
    vertical = None if 5000 < codes.get(VERTICAL, 5100) < 5200 else codes[VERTICAL]
    if not crs and PROJECTED in codes:
        crs = f"EPSG:{codes[PROJECTED]}" + (f"+{vertical}" if vertical else "")
    elif not crs and keys.get(MODEL) == 2:
        crs = f"EPSG:{codes.get(GEOGRAPHIC, 4326)}"
    across, up = (UNIT_CODES.get(keys.get(key, 0)) for key in (ACROSS_UNIT, UP_UNIT))
    if crs or options.crs or not vertical:
        overruled = options.crs and not options.unit
        return survey_units(path, options, extent, crs, (None if overruled else across, up), "pdal")
    # A local grid may still have a known vertical system.
    height = crs_units(parse_crs(f"EPSG:{vertical}"))[1]
    units = survey_units(path, options, extent, None, (across, up or (height and abs(height))), "pdal")
    return replace(units, up=math.copysign(units.up, height or 1.0))


def _ground(reader: Any, options: Options, units: Units, extent: Bounds) -> Floats:
    """The wanted points, in the file's units. Unclassified ones serve only if the file has no ground."""
    area = np.array([-np.inf, -np.inf, np.inf, np.inf])
    if options.bounds:
        left, bottom, right, top = (edge * units.across for edge in extent)
        refuse_if_apart(options.bounds, (left, bottom, right, top))
        area = (options.bounds + np.array([-1, -1, 1, 1]) * max(RIM, options.max_gap or 0)) / units.across
    else:
        refuse_too_many(reader.header.point_count)
    ground = (*GROUND, ROAD) if reader.header.point_format.id >= FIRST_FORMAT_WITH_ROAD else GROUND
    choices = [ground, UNCLASSIFIED] if options.classes is None else [options.classes]
    found: list[list[Floats]] = [[] for _ in choices]
    seen: set[int] = set()
    for chunk in reader.chunk_iterator(CHUNK):
        x, y, z, kind = (np.asarray(column) for column in (chunk.x, chunk.y, chunk.z, chunk.classification))
        valid = np.asarray(chunk.withheld) == 0
        seen.update(np.flatnonzero(np.bincount(kind[valid])).tolist())
        if GROUND[0] in seen:
            del choices[1:], found[1:]
        valid &= (x >= area[0]) & (y >= area[1]) & (x <= area[2]) & (y <= area[3])
        for classes, parts in zip(choices, found, strict=True):
            keep = valid & np.isin(kind, classes)
            parts.append(np.column_stack([x[keep], y[keep], z[keep]]))
            refuse_too_many(sum(map(len, parts)))
    chosen = [part for parts in found for part in parts if len(part)]
    if not chosen:
        raise ValueError(
            f"it has no points of classes {sorted(int(kind) for classes in choices for kind in classes)} "
            f"on the site; the classes that it has are {sorted(seen)}"
        )
    return np.concatenate(chosen)
