"""Read the faces of a DXF drawing, through ezdxf: 3DFACEs and meshes, also inside blocks."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.errors import parsing
from ..._support.extras import needing
from ..coordinates.units import METRES
from ..gridding.raster import Floats
from ..gridding.tin import Tin, chosen_names, in_metres, refuse_too_many_faces, split_quads
from ..limits import MAX_DXF_BYTES
from ..options import Options
from .dxf_faces import GatheredDrawing

US_FOOT = METRES["us-ft"]
INSUNITS = {1: 0.0254, 2: 0.3048, 4: 0.001, 5: 0.01, 6: 1.0, 7: 1000.0, 10: 0.9144, 14: 0.1, 21: US_FOOT}
# A drawing often keeps the millimetres of its template, whatever it was drawn in.
SMALLEST_SITE = 2.0  # metres, in such units
MOST_NESTED = 50  # blocks

Layers = dict[str, Floats]  # the quads on each, of shape (n, 4, 3)


def read_dxf(path: Path, options: Options) -> tuple[Tin, str | None]:
    options.allow_only("a DXF file", "surface")
    if path.stat().st_size > MAX_DXF_BYTES:
        raise ValueError(f"it is past the limit of {MAX_DXF_BYTES:,} bytes: export the surface as LandXML")
    with needing("sites"), parsing("DXF"):
        gathered = GatheredDrawing(path)
        drawing, model = gathered.drawing, gathered.drawing.modelspace()
    layers = _Blocks(gathered).faces_in(model)
    if not layers:
        kinds = sorted({entity.dxftype() for entity in model})
        raise ValueError(f"it has no 3DFACE or mesh, only {kinds}: export the surface as 3D faces")
    names = chosen_names(layers, options.surface, "layers with faces")
    triangles = split_quads(np.concatenate([layers[name] for name in names]))
    unit = INSUNITS.get(drawing.units)
    if drawing.units and not unit and not options.unit:
        raise ValueError(
            f"its $INSUNITS is {drawing.units}, no unit of surveys: pass unit, one of {list(METRES)}"
        )
    triangles, crs = in_metres(triangles, path, options, None, (unit, unit))
    if unit == METRES["in"] and not options.unit:
        raise ValueError(
            "its $INSUNITS says inches, as templates do whatever is drawn in them: "
            f"pass the unit that it was drawn in as unit, one of {list(METRES)}"
        )
    width = np.ptp(triangles[..., :2], axis=(0, 1)).max()
    if unit and unit < METRES["ft"] and width < SMALLEST_SITE and not options.unit:
        raise ValueError(
            f"its $INSUNITS gives a unit of {unit:g} m, which makes it only {width:.3g} m across: "
            f"pass the unit that it was drawn in as unit, one of {list(METRES)}"
        )
    return Tin(triangles, names[0] if options.surface is None else None), crs


class _Blocks:
    """A block is read once, however often it is inserted. Its copies are counted before they are made."""

    def __init__(self, gathered: GatheredDrawing) -> None:
        self._gathered = gathered
        self._known: dict[str, Layers] = {}
        self._spellings: dict[str, str] = {}
        self._count = 0

    def faces_in(self, layout: Any, depth: int = 0) -> Layers:
        parts: dict[str, list[Floats]] = defaultdict(list)
        for entity in layout:
            if entity.dxftype() not in ("3DFACE", "POLYLINE", "MESH", "INSERT") or entity.dxf.invisible:
                continue
            own = self._spellings.setdefault(
                entity.dxf.layer.lower(), entity.dxf.layer
            )  # case does not count
            if entity.dxftype() == "INSERT":
                for layer, quads in self._inserted(entity, depth):
                    parts[own if layer == "0" else layer].append(quads)  # layer 0 takes the insert's
                continue
            with parsing("DXF"):
                quads = self._gathered.quads(entity) if entity.dxftype() == "3DFACE" else _mesh_quads(entity)
            if len(quads):
                self._add(len(quads))
                parts[own].append(quads)
        return {layer: np.concatenate(quads) for layer, quads in parts.items()}

    def _inserted(self, insert: Any, depth: int) -> Iterator[tuple[str, Floats]]:
        name, block = insert.dxf.name, insert.block()
        if block is None:
            raise ValueError(f"it inserts the block {name!r}, which it does not define")
        if depth > MOST_NESTED:
            raise ValueError(f"the block {name!r} is inside itself, or over {MOST_NESTED} blocks deep")
        if name not in self._known:
            self._known[name] = self.faces_in(block, depth + 1)
        if not (layers := self._known[name]):
            return
        copies = max(1, insert.dxf.row_count) * max(1, insert.dxf.column_count)
        self._add(copies * sum(map(len, layers.values())))
        with parsing("DXF"):
            placed = insert.multi_insert() if insert.mcount > 1 else [insert]
            matrices = np.array([list(copy.matrix44().rows()) for copy in placed])
        for layer, quads in layers.items():
            moved = quads.reshape(-1, 3) @ matrices[:, :3, :3] + matrices[:, 3:, :3]
            yield layer, moved.reshape(-1, 4, 3)

    def _add(self, faces: int) -> None:
        self._count += faces
        refuse_too_many_faces(self._count)


def _mesh_quads(entity: Any) -> Floats:
    from ezdxf.render import MeshBuilder

    if not (entity.dxftype() == "MESH" or entity.is_poly_face_mesh or entity.is_polygon_mesh):
        return np.empty((0, 4, 3))
    mesh = (MeshBuilder.from_mesh if entity.dxftype() == "MESH" else MeshBuilder.from_polyface)(entity)
    faces = (face for face in mesh.tessellation(4) if len(face) >= 3)
    return np.array([[corner.xyz for corner in (*face[:3], face[-1])] for face in faces], float)
