"""Read Collada. As in RViz, its unit applies and its up axis does not."""

import io
import math
from contextlib import suppress
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np

from ..._support.errors import parsing
from ..._support.extras import needing
from ..limits import check_count
from ..reading import xml_root
from ..triangles import Triangles, joined, transformed, triangulated

# Removed unread, so that a fault in them does not matter, while any other is an error.
_NOT_SHAPE = {
    *("library_animations", "library_cameras", "library_effects", "library_images", "library_lights"),
    *("library_materials", "bind_material", "instance_camera", "instance_light"),
    *("extra", "lines", "linestrips"),
}
_UNSUPPORTED = {"instance_controller": "a skinned or morphed mesh", "ph": "a polygon with holes"}


def read(data: bytes) -> Triangles:
    with needing("meshes"):
        from collada import Collada

    root = xml_root(data)
    if root.tag != "COLLADA":
        raise ValueError(f"it is not Collada: its root element is <{root.tag}>")
    _keep_only_shape(root)
    counts = [faces.get("count", "") for faces in root.iterfind(".//mesh/*[p]")]
    check_count(sum(int(count) for count in counts if count.isdecimal()))
    for mesh in root.iter("mesh"):
        _keep_only_positions(mesh)
    root.set("xmlns", "http://www.collada.org/2005/11/COLLADASchema")  # the only one pycollada fully knows
    with parsing("Collada"):
        scene = Collada(io.BytesIO(tostring(root))).scene
    if scene is None:
        raise ValueError("it has no <scene> to place its geometry")
    return _flattened(scene) * _unit(root)


def _keep_only_shape(root: Element) -> None:
    for parent in root.iter():
        if parent.tag in _UNSUPPORTED:
            raise ValueError(f"it has {_UNSUPPORTED[parent.tag]}: export it as plain triangles")
        parent[:] = [child for child in parent if child.tag not in _NOT_SHAPE]


def _keep_only_positions(mesh: Element) -> None:
    """Normals and texture coordinates are often broken, with no harm to the shape."""
    for vertices in mesh.findall("vertices"):
        vertices[:] = vertices.findall("input[@semantic='POSITION']")
    positions = {entry.get("source") for entry in mesh.findall("vertices/input")}
    for child in list(mesh):
        if child.get("count") == "0" or (child.tag == "source" and f"#{child.get('id')}" not in positions):
            mesh.remove(child)
        elif child.tag == "source":
            text = child.findtext("float_array", "").lower()
            if "nan" in text or "," in text:  # pycollada would take NaN for 0
                raise ValueError(f"the positions {child.get('id')!r} must be numbers, such as -1.5")
        elif (vertex := child.find("input[@semantic='VERTEX']")) is not None:
            # The other inputs still space out the indices. pycollada reads only the first VERTEX.
            for entry in child.findall("input"):
                entry.attrib.update(semantic="VERTEX", source=vertex.get("source", ""))
            child[:] = sorted(child, key=lambda entry: entry is not vertex)


def _unit(root: Element) -> float:
    unit = root.find("asset/unit")
    metres = "1" if unit is None else unit.get("meter", "1")
    with suppress(ValueError):
        if 0 < float(metres) < math.inf:
            return float(metres)
    raise ValueError(f'<unit meter="{metres}"> must be a positive number, such as 0.001')


def _flattened(scene: Any) -> Triangles:
    @cache
    def of_geometry(geometry: Any) -> Triangles:
        return joined(_of_primitive(primitive) for primitive in geometry.primitives if len(primitive))

    def of_node(node: Any) -> Triangles:
        if hasattr(node, "geometry"):
            return of_geometry(node.geometry)
        return transformed(joined(map(of_node, node.children)), node.matrix)

    return joined(map(of_node, scene.nodes))


def _of_primitive(primitive: Any) -> Triangles:
    if primitive.vertex is None or primitive.vertex_index.min() < 0:
        raise ValueError("a face names a vertex that does not exist")
    corners = primitive.vertex.take(primitive.vertex_index, axis=0).astype(np.float64)
    if not hasattr(primitive, "vcounts"):
        return np.asarray(corners)
    if primitive.vcounts.sum() != len(corners):
        raise ValueError("the <vcount> of a <polylist> does not match its <p>")
    return triangulated(corners, primitive.vcounts)
