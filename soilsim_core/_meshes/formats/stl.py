"""Read STL, binary or ASCII."""

import io
from typing import Any

import numpy as np

from ..._support.errors import parsing
from ..._support.extras import needing
from ..limits import check_count
from ..triangles import Triangles

_HEADER_BYTES, _TRIANGLE_BYTES = 84, 50


def read(data: bytes) -> Triangles:
    with needing("meshes"):
        from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

    # Only the length tells the two apart: binary files may start with "solid" too.
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    if len(data) == _HEADER_BYTES + count * _TRIANGLE_BYTES:
        check_count(count)
        return _triangles(load_stl_binary(io.BytesIO(data)))

    data = data.lower()
    count = data.count(b"endloop")
    check_count(count)
    if not count:
        raise ValueError(
            "it is neither ASCII STL nor binary STL of the length that its header gives. Was it cut short?"
        )
    data = data.replace(b"normal", b"")  # or trimesh logs a traceback at one such as -1.#IND
    with parsing("STL with three numbers, such as -1.5, to a vertex"):
        text = io.StringIO(data.decode("utf-8-sig", errors="replace"), newline=None)
        triangles = _triangles(load_stl_ascii(text))
    if len(triangles) != count:
        raise ValueError(
            f"only {len(triangles):,} of its {count:,} facets can be read: it is cut short, "
            "or has a vertex that is not three numbers, such as -1.5"
        )
    return triangles


def _triangles(loaded: dict[str, Any]) -> Triangles:
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    corners: Triangles = np.concatenate([np.empty((0, 3)), *(solid["vertices"] for solid in solids)])
    return corners.reshape(-1, 3, 3)
