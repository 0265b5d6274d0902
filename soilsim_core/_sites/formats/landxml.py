"""Read the surfaces of a LandXML file. It is streamed, and only their points and faces are kept."""

import math
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

import numpy as np

from ..coordinates.units import METRES, SAME_UNIT, Stated, unit_named
from ..gridding.raster import Floats
from ..gridding.tin import Tin, chosen_names, in_metres, refuse_too_many_faces, split_quads
from ..limits import MAX_FACES
from ..options import Options
from .text.fields import refuse_too_long

MOST_NESTED = 100  # elements


@dataclass
class _Surface:
    ids: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)  # northing, easting and height
    faces: list[str] = field(default_factory=list)  # the ids of the corners


def read_landxml(path: Path, options: Options) -> tuple[Tin, str | None]:
    options.allow_only("a LandXML file", "surface")
    refuse_too_long(path)
    document = _Document(path)
    if not document.surfaces:
        raise ValueError("it has no <Surface>: export the surface with its points and faces")
    names = chosen_names(document.surfaces, options.surface, "surfaces")
    triangles = np.concatenate([_triangles(name, document.surfaces[name]) for name in names])
    triangles, crs = in_metres(
        triangles, path, options, _crs(document.system), _units(document.units, options)
    )
    return Tin(triangles, names[0] if options.surface is None else None), crs


class _Document:
    def __init__(self, path: Path) -> None:
        self.surfaces: dict[str, _Surface] = {}
        self.units: dict[str, str] = {}
        self.system: dict[str, str] = {}
        self._surface, self._count, self._is_hidden = _Surface(), 0, False
        self._open: list[str] = []
        self._text: list[str] = []
        self._repeats: dict[str, int] = {}
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text.append, _refuse_definitions
        try:
            with path.open("rb") as file:
                while chunk := file.read(2**20):
                    parser.Parse(chunk)
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError) as error:
            raise ValueError(f"it is damaged, or is not XML ({error})") from None
        except ValueError as error:
            if parser.ErrorCode == expat.errors.codes[expat.errors.XML_ERROR_UNKNOWN_ENCODING]:
                raise ValueError(f"{error}: save it as UTF-8, and say so in its first line") from None
            raise

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, parent = tag.rpartition(":")[2], self._open[-1] if self._open else None
        if parent is None and tag != "LandXML":
            raise ValueError(f"it is not LandXML: it starts with <{tag}>")
        if len(self._open) > MOST_NESTED:
            raise ValueError(f"it is damaged: its elements are over {MOST_NESTED} deep")
        self._open.append(tag)
        self._text.clear()
        if tag == "F":
            self._is_hidden = attributes.get("i", "").strip() in ("1", "true")
        elif (parent, tag) == ("Pnts", "P"):
            self._surface.ids.append(attributes.get("id", "").strip())
        elif (parent, tag) == ("Surfaces", "Surface"):
            name = attributes.get("name", "")
            while name in self.surfaces:
                self._repeats[name] = self._repeats.get(name, 1) + 1
                name = f"{name} ({self._repeats[name]})"
            self._surface = self.surfaces[name] = _Surface()
        elif parent == "Units" and tag in ("Metric", "Imperial"):
            self.units = attributes
        elif (parent, tag) == ("LandXML", "CoordinateSystem"):
            self.system = attributes

    def _end(self, _: str) -> None:
        place = self._open[-2:]
        self._open.pop()
        if place == ["Pnts", "P"]:
            self._surface.points.append("".join(self._text))
            if len(self._surface.points) > 3 * MAX_FACES:
                raise ValueError(f"a surface has over {3 * MAX_FACES:,} points, which is the limit")
        elif place == ["Faces", "F"] and not self._is_hidden:
            self._surface.faces.append("".join(self._text))
            self._count += 1
            refuse_too_many_faces(self._count)


def _refuse_definitions(_name: str, _system: str | None, _public: str | None, has_definitions: bool) -> None:
    """Entities could swell a small file to gigabytes, or name other files."""
    if has_definitions:
        raise ValueError("its <!DOCTYPE> defines entities or the like, which LandXML has no use for")


def _triangles(name: str, surface: _Surface) -> Floats:
    if not surface.faces:
        raise ValueError(f"surface {name!r} has no visible faces: export it with its points and faces")
    points, rows = _points(name, surface)
    corners = array("q")
    for text in surface.faces:
        ids = text.split()
        try:
            if len(ids) not in (3, 4):
                raise KeyError
            corners.extend((rows[ids[0]], rows[ids[1]], rows[ids[2]], rows[ids[-1]]))
        except KeyError:
            raise ValueError(
                f"the face {text[:80]!r} of surface {name!r} is not three or four of its points"
            ) from None
    return split_quads(points.take(np.frombuffer(corners, np.int64), axis=0).reshape(-1, 4, 3))


def _points(name: str, surface: _Surface) -> tuple[Floats, dict[str, int]]:
    """Rows of x, y and z, and the row of each id."""
    values, rows = array("d"), dict[str, int]()
    for row, (point, text) in enumerate(zip(surface.ids, surface.points, strict=True)):
        try:
            north, east, height = map(float, text.split())
        except ValueError:
            raise ValueError(
                f"point {point} of surface {name!r} is {text[:80]!r}, not a northing, an easting and a height"
            ) from None
        values.extend((east, north, height))
        if (first := rows.setdefault(point, row)) != row and values[3 * first : 3 * first + 3] != values[-3:]:
            raise ValueError(f"surface {name!r} has two points with the id {point!r}")
    return np.frombuffer(values).reshape(-1, 3), rows


def _units(attributes: dict[str, str], options: Options) -> Stated:
    linear = attributes.get("linearUnit", "")
    across = unit_named(linear)
    if attributes and not across and not options.unit:
        raise ValueError(f"its linearUnit is {linear!r}: pass unit as one of {list(METRES)}")
    # Writers differ on whether elevationUnit is also that of a surface's points.
    elevation = attributes.get("elevationUnit", linear)
    is_same = math.isclose(unit_named(elevation) or 0, across or 0, rel_tol=SAME_UNIT)
    if not (is_same or options.unit or options.height_unit):
        raise ValueError(
            f"its linearUnit is {linear!r} and its elevationUnit {elevation!r}: "
            f"pass the unit of its points' heights as height_unit, one of {list(METRES)}"
        )
    return across, across


def _crs(attributes: dict[str, str]) -> str | None:
    code = attributes.get("epsgCode", "").strip().upper().removeprefix("EPSG:")
    return (
        f"EPSG:{code}" if code.isdigit() and code != "0" else attributes.get("ogcWktCode", "").strip() or None
    )
