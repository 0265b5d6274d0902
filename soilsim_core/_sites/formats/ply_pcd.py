"""Read PLY clouds and meshes through trimesh, and PCD clouds through pypcd4."""

import re
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.errors import parsing
from ..._support.extras import needing
from ..coordinates.reprojection import refuse_if_like_degrees
from ..coordinates.survey_units import survey_units
from ..gridding.points import extent, refuse_too_many, steepness, usable
from ..gridding.raster import Floats
from ..gridding.tin import Tin, in_metres, refuse_too_many_faces, split_quads
from ..options import Options
from .text.fields import refuse_too_long

HEADER_BYTES = 2**16
# A PLY header to the end of its first element, if that is the points and has no lists.
PLAIN_POINTS = re.compile(
    rb"(?:(?![ \t]*element).*\n)*[ \t]*element\s+vertex.*\n"
    rb"(?:(?![ \t]*(?:element|end_header|property\s+list)).*\n)*(?=[ \t]*(?:element|end_header))"
)


def read_ply(path: Path, options: Options) -> tuple[Tin | Floats, str | None]:
    header, body = _header_and_body(path, rb"end_header", "PLY")
    point_count, face_count = (_count(header, rb"element\s+" + name) for name in (b"vertex", b"face"))
    refuse_too_many(point_count)
    refuse_too_many_faces(face_count)
    with needing("sites"):
        from trimesh.exchange.ply import load_ply
    with parsing("PLY"):
        if re.search(rb"format\s+ascii", header):  # as float32, a UTM northing would be rounded to 0.5 m
            header = re.sub(rb"property\s+float(32)?\s", b"property double ", header)
            if not face_count and (plain := PLAIN_POINTS.match(header)):
                header, body = _as_binary(plain[0], body, point_count)
        model = load_ply(BytesIO(header + body), fix_texture=False, skip_materials=True)
    points, faces = model.get("vertices", np.empty((0, 3))), np.asarray(model.get("faces", ()))
    if len(points) != point_count or len(faces) < face_count:
        raise ValueError(f"it is cut short of its {point_count:,} points and {face_count:,} faces")
    if not face_count:
        options.allow_only("a PLY cloud", "max_gap")
        return _cloud(points, path, options)
    options.allow_only("a PLY mesh")
    if faces.shape[1:] not in ((3,), (4,)) or faces.min() < 0 or faces.max() >= point_count:
        raise ValueError("it is damaged: a face is not three or four of its points")
    triangles = split_quads(points.astype(np.float64)[faces[:, [0, 1, 2, -1]].astype(np.intp)])
    triangles, crs = in_metres(triangles, path, options, None, (None, None))
    return Tin(triangles), crs


def _as_binary(header: bytes, body: bytes, count: int) -> tuple[bytes, bytes]:
    """The points of a cloud in text, of whose every line trimesh would make an array."""
    header = re.sub(rb"format\s+ascii", b"format binary_little_endian", header) + b"end_header\n"
    header, width = re.subn(rb"(?m)^[ \t]*property\s+\w+", b"property double", header)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of blank lines
        return header, np.loadtxt(BytesIO(body), "<f8", usecols=range(width), max_rows=count).tobytes()


def read_pcd(path: Path, options: Options) -> tuple[Floats, str | None]:
    options.allow_only("a PCD cloud", "max_gap")
    with needing("sites"):
        from pypcd4 import PointCloud
    header, body = _header_and_body(path, rb"DATA", "PCD")
    refuse_too_many(count := _count(header, rb"POINTS"))
    if re.search(rb"DATA\s+ascii", header):
        # As for PLY, keep every digit. pypcd4 also wants exactly one space between numbers.
        header = re.sub(rb"(?m)^SIZE.*", lambda sizes: re.sub(rb"\d+", b"8", sizes[0]), header)
        body = b"\n".join(b" ".join(line.split()) for line in BytesIO(body))
    with parsing("PCD with x, y and z"):
        points = PointCloud.from_fileobj(BytesIO(header + body)).numpy(("x", "y", "z"))
    if len(points) != count:
        raise ValueError(f"it is damaged or cut short: it has {len(points):,} points, and promises {count:,}")
    return _cloud(points, path, options)


def _header_and_body(path: Path, last_keyword: bytes, kind: str) -> tuple[bytes, bytes]:
    refuse_too_long(path)
    data = path.read_bytes()
    if not (end := re.search(rb"(?m)^[ \t]*" + last_keyword + rb"\b.*\n", data[:HEADER_BYTES])):
        raise ValueError(f"it is damaged, or is not {kind}: it has no line {last_keyword.decode()}")
    return data[: end.end()], data[end.end() :]


def _count(header: bytes, keyword: bytes) -> int:
    found = re.search(rb"(?m)^[ \t]*" + keyword + rb"\s+(\d+)", header)
    return int(found[1]) if found else 0


def _cloud(rows: NDArray[Any], path: Path, options: Options) -> tuple[Floats, str | None]:
    points = usable(rows, options.nodata)
    units = survey_units(path, options, extent(points), command="pdal")
    if units.assumed:
        refuse_if_like_degrees(path, extent(points), steepness(points), "pdal")
    points *= units.across, units.across, units.up
    return points, units.crs
