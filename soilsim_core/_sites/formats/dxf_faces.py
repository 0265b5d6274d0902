"""Open a DXF drawing with its 3DFACEs gathered into arrays, since ezdxf is slow to make an object of each."""

from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..gridding.raster import Floats

# Group codes.
KIND, HANDLE = 0, 5
SHARED = (330, 67, 8, 60)  # the owner, whether it is on paper, the layer, and whether it is invisible
CORNERS = [(10 + corner, 20 + corner, 30 + corner) for corner in range(4)]


class GatheredDrawing:
    """In `drawing`, one 3DFACE stands for all that follow one another and differ only in their corners."""

    def __init__(self, path: Path) -> None:
        from ezdxf.document import Drawing
        from ezdxf.filemanagement import dxf_file_info
        from ezdxf.lldxf.tagger import ascii_tags_loader, binary_tags_loader
        from ezdxf.lldxf.validator import is_binary_dxf_file, is_dxf_file

        self._groups: list[array[float]] = []
        if is_binary_dxf_file(str(path)):
            self.drawing = Drawing.load(self._gathered(binary_tags_loader(path.read_bytes())))
        elif is_dxf_file(str(path)):
            with path.open(encoding=dxf_file_info(str(path)).encoding, errors="surrogateescape") as file:
                self.drawing = Drawing.load(self._gathered(ascii_tags_loader(file)))
        else:
            raise ValueError("it has no sections")

    def quads(self, stand_in: Any) -> Floats:
        """Of shape (n, 4, 3). A triangle's last corner is repeated."""
        return np.frombuffer(self._groups[int(stand_in.dxf.vtx0.x)]).reshape(-1, 4, 3)

    def _gathered(self, tags: Iterable[Any]) -> Iterator[Any]:
        face: dict[int, Any] | None = None
        groups: dict[tuple[Any, ...], array[float]] = {}  # since the last entity of another kind
        for tag in tags:
            if code := tag.code:
                if face is None:
                    yield tag
                else:
                    face[code] = tag.value
                continue
            if face is not None:
                if (shared := tuple(map(face.get, SHARED))) not in groups:
                    yield from _stand_in(face, len(self._groups))
                    self._groups.append(groups.setdefault(shared, array("d")))
                groups[shared].extend(map(float, _coordinates(face)))
            face = {} if tag.value.strip() == "3DFACE" else None
            if face is None:
                groups.clear()
                yield tag


def _coordinates(face: dict[int, Any]) -> list[Any]:
    values: list[Any] = []
    try:
        for x, y, z in CORNERS if CORNERS[3][0] in face else [*CORNERS[:3], CORNERS[2]]:
            values += face[x], face[y], face.get(z, 0.0)
    except KeyError:
        raise ValueError("a 3DFACE lacks a corner's x or y") from None
    return values


def _stand_in(face: dict[int, Any], group: int) -> list[Any]:
    """The tags of a face whose first x is the number of its group."""
    from ezdxf.lldxf.types import DXFTag

    kept = [(code, face[code]) for code in (HANDLE, *SHARED) if code in face]
    return [DXFTag(*tag) for tag in [(KIND, "3DFACE"), *kept, *zip(CORNERS[0], (group, 0, 0), strict=True)]]
