"""Read STL, binary or ASCII, with NumPy alone: importing trimesh takes longer than reading most tools."""

import re

import numpy as np

from ..._support.errors import parsing
from ..limits import check_count
from ..triangles import Triangles

_HEADER_BYTES = 84
_BINARY_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
# What lies between the "loop" of "outer loop" and that of "endloop". No number has the letter l.
_LOOP = re.compile(rb"loop +(vertex[^l]*)")
_LOOP_WORDS = np.dtype([("corners", [("keyword", "S7"), ("place", "f8", 3)], 3), ("end", "S1")])
_LOWER_CASE_ON_ONE_LINE = re.sub(rb"\s", b" ", bytes(range(256)).lower())


def read(data: bytes) -> Triangles:
    # Only the length tells the two apart: binary files may start with "solid" too.
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    if len(data) == _HEADER_BYTES + count * _BINARY_FACET.itemsize:
        check_count(count)
        return np.frombuffer(data, _BINARY_FACET, offset=_HEADER_BYTES)["corners"].astype(np.float64)
    return _read_ascii(data.translate(_LOWER_CASE_ON_ONE_LINE))


def _read_ascii(text: bytes) -> Triangles:
    count = text.count(b"endloop")
    check_count(count)
    if not count:
        raise ValueError(
            "it is neither ASCII STL nor binary STL of the length that its header gives. Was it cut short?"
        )
    loops = _LOOP.findall(text)
    is_closed = text.rfind(b"endsolid") > text.rfind(b"endloop")
    if len(loops) != count or text.count(b"endfacet") > count or not is_closed:
        raise ValueError("it is cut short or damaged: a facet or a solid is not whole")
    with parsing("STL with three vertices to a facet, and three numbers, such as -1.5, to a vertex"):
        corners = np.loadtxt(loops, _LOOP_WORDS, comments=None, ndmin=1, encoding="utf-8")["corners"]
        if (corners["keyword"] != b"vertex").any():
            raise ValueError("a corner lacks the word vertex")
    return np.asarray(corners["place"])
