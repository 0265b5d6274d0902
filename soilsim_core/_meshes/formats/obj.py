"""Read Wavefront OBJ. trimesh would silently misread relative indices, indented lines and concave faces."""

import io
import re
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..limits import check_count
from ..triangles import Triangles, triangulated

_BLANK = r"[^\S\n]"
_LINE_START = rf"\n{_BLANK}*"  # a pattern that opens with a plain character is found much faster
_STATEMENT = re.compile(rf"{_LINE_START}((?:[vf]|surf)(?!\S).*)")
_CONTINUATION = re.compile(rf"\\{_BLANK}*\n")
# Other statements may end in a backslash of a Windows path.
_CONTINUED = re.compile(rf"{_LINE_START}[vf]{_BLANK}(?:.*{_CONTINUATION.pattern})+.*")
_TEXTURE_AND_NORMAL = re.compile(r"/(?<=\d/)\S*")

_Parsed = TypeVar("_Parsed")


def read(data: bytes) -> Triangles:
    check_count(data.count(b"\nf "))
    statements = _Statements(data)
    vertex_rows, face_rows, surfaces = map(statements.rows_of, "vfs")
    if len(surfaces):
        raise ValueError(
            f"line {statements.line(surfaces[0])} starts a free-form surface: export it as polygons"
        )
    if not len(face_rows):
        raise ValueError("it has no faces, or is not OBJ text in UTF-8")
    if not len(vertex_rows):
        raise ValueError("it has faces, but no vertices")
    vertices = statements.parse(_vertices, vertex_rows, "numbers, such as -1.5")
    indices, corner_counts = statements.parse(_faces, face_rows, "or more indices of vertices")
    check_count(len(indices) - 2 * len(corner_counts))

    vertices_before = np.searchsorted(vertex_rows, face_rows).repeat(corner_counts)
    indices = np.where(indices < 0, indices + vertices_before, indices - 1)
    if indices.min() < 0 or indices.max() >= len(vertices):
        raise ValueError(f"a face names a vertex that is not among its {len(vertices):,}, counted from 1")
    return triangulated(vertices.take(indices.astype(np.int64), axis=0), corner_counts)


class _Statements:
    """Those that give shape, without their comments. A row is a place among them."""

    def __init__(self, data: bytes) -> None:
        text = "\n" + io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()
        text = re.sub("#.*", "", text)
        self._text = _CONTINUED.sub(_on_one_line, text) if _CONTINUATION.search(text) else text
        self._all: list[str] = _STATEMENT.findall(self._text)
        self._initials = np.array(self._all, "U1")

    def rows_of(self, initial: str) -> NDArray[np.intp]:
        return np.flatnonzero(self._initials == initial)

    def line(self, row: int) -> int:
        found = next(islice(_STATEMENT.finditer(self._text), row, None))
        return self._text.count("\n", 0, found.end())

    def parse(self, parser: Callable[[list[str]], _Parsed], rows: NDArray[np.intp], wanted: str) -> _Parsed:
        """All at once. If that fails, ever smaller halves lead to the first bad one."""
        try:
            return parser([self._all[row] for row in rows.tolist()])
        except ValueError:
            pass
        if len(rows) > 1:
            for half in np.array_split(rows, 2):
                self.parse(parser, half, wanted)
        statement = self._all[rows[0]].strip()
        raise ValueError(f"line {self.line(rows[0])}, {statement[:80]!r}, must have three {wanted}")


def _on_one_line(statement: re.Match[str]) -> str:
    """Blank lines follow it, so that later lines keep their numbers."""
    line, breaks = _CONTINUATION.subn(" ", statement[0])
    return line + "\n" * breaks


def _vertices(statements: list[str]) -> NDArray[np.float64]:
    return np.loadtxt(statements, usecols=(1, 2, 3), comments=None, ndmin=2)


def _faces(statements: list[str]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The indices as they are written, and how many each face has."""
    counts = np.array([len(statement.split()) - 1 for statement in statements], np.int64)
    if (counts < 3).any():
        raise ValueError
    line = _TEXTURE_AND_NORMAL.sub("", "".join([statement[1:] for statement in statements]))
    indices = np.loadtxt([line], comments=None, ndmin=1)  # as integers, older NumPy would take 1.5 for 1
    if (indices != np.rint(indices)).any():
        raise ValueError
    return indices, counts
