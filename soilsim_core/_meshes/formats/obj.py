"""Read Wavefront OBJ. trimesh would silently misread relative indices, indented lines and concave faces."""

import io
from array import array

import numpy as np

from ..limits import check_count
from ..triangles import Triangles, triangulated


def read(data: bytes) -> Triangles:
    check_count(data.count(b"\nf "))
    coordinates, corners, corner_counts = array("d"), array("q"), array("q")
    continued = ""
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace"), 1):
        statement = continued + line.partition("#")[0].strip()
        if statement.endswith("\\") and statement.split()[0] in ("v", "f"):
            continued = statement[:-1] + " "
            continue
        continued = ""
        keyword, *values = statement.split() or [""]
        try:
            if keyword == "v":
                x, y, z = map(float, values[:3])
                coordinates.extend((x, y, z))
            elif keyword == "f":
                corners.extend(_corners(values, len(coordinates) // 3))
                corner_counts.append(len(values))
        except (ValueError, OverflowError):
            wanted = "numbers, such as -1.5" if keyword == "v" else "or more indices of vertices"
            raise ValueError(f"line {number}, {statement[:80]!r}, must have three {wanted}") from None
        if keyword == "surf":
            raise ValueError(f"line {number} starts a free-form surface: export it as polygons")
        check_count(len(corners) - 2 * len(corner_counts))

    vertices, indices = np.array(coordinates).reshape(-1, 3), np.array(corners)
    if not len(indices):
        raise ValueError("it has no faces, or is not OBJ text in UTF-8")
    if indices.min() < 0 or indices.max() >= len(vertices):
        raise ValueError(f"a face names a vertex that is not among its {len(vertices):,}, counted from 1")
    return triangulated(vertices[indices], corner_counts)


def _corners(values: list[str], vertices_so_far: int) -> list[int]:
    if len(values) < 3:
        raise ValueError
    indices = [int(value.partition("/")[0]) for value in values]
    return [index + vertices_so_far if index < 0 else index - 1 for index in indices]
