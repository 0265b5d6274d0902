"""Turn serialised markers back into the parts of a scene, with no Python object for each corner."""

import struct
from typing import Any

import numpy as np

from soilsim_core.drawing.parts import Arrow, Key, Part, Place, Triangles

# Of visualization_msgs/Marker.
_ARROW, _TRIANGLE_LIST = 0, 11
_DELETE, _DELETE_ALL = 2, 3
_HEADER_BYTES = 4


class MarkerReader:
    """Keeps one topic's parts as RViz keeps its markers. A marker that is only repeated keeps its part."""

    def __init__(self) -> None:
        self.parts: dict[Key, Part] = {}

    def receive(self, serialized: bytes) -> None:
        """A MarkerArray. Only arrows between two points, and triangles with colours, are kept."""
        fields, before, parts = _Fields(serialized), self.parts, dict(self.parts)
        for _ in range(fields.count()):
            key, action, part = _read_marker(fields)
            if action == _DELETE_ALL:
                parts.clear()
            elif action == _DELETE or part is None:
                parts.pop(key, None)
            else:
                parts[key] = before[key] if key in before and _are_alike(before[key], part) else part
        self.parts = parts


class _Fields:
    """Reads CDR, in which each field is aligned to its size."""

    def __init__(self, serialized: bytes) -> None:
        self._order = "<" if serialized[1] & 1 else ">"
        self._data, self._at = memoryview(serialized)[_HEADER_BYTES:], 0

    def numbers(self, kind: str, count: int) -> Any:
        if count:
            self._at += -self._at % struct.calcsize(kind)
        values = np.frombuffer(self._data, self._order + kind, count, self._at)
        self._at += values.nbytes
        return values

    def count(self) -> int:
        return int(self.numbers("I", 1)[0])

    def sequence(self, kind: str = "B", width: int = 1) -> Any:
        return self.numbers(kind, self.count() * width).reshape(-1, width)

    def text(self) -> str:
        return bytes(self.sequence()[:-1]).decode(errors="replace")

    def header(self) -> str:
        """Gives its frame."""
        self.numbers("i", 2)
        return self.text()


def _read_marker(fields: _Fields) -> tuple[Key, int, Part | None]:
    frame, namespace = fields.header(), fields.text()
    number, kind, action = fields.numbers("i", 3).tolist()
    *pose, thickness, _, _ = fields.numbers("d", 10).tolist()
    red, green, blue, _ = fields.numbers("f", 4).tolist()
    fields.numbers("B", 9)  # the lifetime, and frame_locked
    points, colours = fields.sequence("d", 3), fields.sequence("f", 4)
    # The texture's resource, and its image: a header, a format and data.
    fields.text(), fields.header(), fields.text(), fields.sequence()
    fields.sequence("f", 2)  # the texture's coordinates
    # The text, the mesh's resource, its file's name and data, and mesh_use_embedded_materials.
    fields.text(), fields.text(), fields.text(), fields.sequence(), fields.numbers("B", 1)

    key, place = Key(namespace, number), Place(frame, tuple(pose))
    if kind == _ARROW and len(points) == 2:
        return key, action, Arrow(place, points.copy(), thickness, (red, green, blue))
    if kind == _TRIANGLE_LIST and len(points) == len(colours) > 0 and not len(points) % 3:
        # Copies, or each part would keep a whole message alive.
        corners, shades = (np.array(each[:, :3], float).reshape(-1, 3, 3) for each in (points, colours))
        return key, action, Triangles(place, corners, shades)
    return key, action, None


def _are_alike(a: Part, b: Part) -> bool:
    pairs = zip(vars(a).values(), vars(b).values(), strict=True)
    return type(a) is type(b) and all(
        np.array_equal(*p) if hasattr(p[0], "shape") else p[0] == p[1] for p in pairs
    )
