"""Read binary glTF. As in Jazzy's RViz, its axes are taken as they are, though glTF has y up."""

import io
import json
from typing import Any

import numpy as np

from ..._support.errors import parsing
from ..._support.extras import needing
from ..limits import check_count
from ..triangles import Triangles, joined, transformed

_JSON_START = 20  # after the file's header and the first chunk's
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_APPEARANCE = ("material", "texture", "light")  # words in the names of extensions that leave shape alone


def read(data: bytes) -> Triangles:
    with needing("meshes"):
        import trimesh

    if not data.startswith(b"glTF") or int.from_bytes(data[8:12], "little") > len(data):
        raise ValueError("it is not GLB, or is cut short")
    with parsing("GLB"):
        header = json.loads(data[_JSON_START : _JSON_START + int.from_bytes(data[12:16], "little")])
        count, unsupported = _count(header), _unsupported(header)
    check_count(count)
    if unsupported:
        raise ValueError(f"it uses {unsupported[0]}: export it as plain, uncompressed triangles")
    with parsing("GLB"):
        scene = trimesh.load_scene(io.BytesIO(data), file_type="glb", skip_materials=True, process=False)
        placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
        return joined(
            transformed(np.asarray(scene.geometry[name].triangles), matrix)
            for matrix, name in placed
            if isinstance(scene.geometry[name], trimesh.Trimesh)
        )


def _count(header: dict[str, Any]) -> int:
    """Triangles, with every instance counted."""
    count = 0
    for node in header.get("nodes", []):
        for primitive in header["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
            corners = header["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]
            by_mode = {_TRIANGLES: corners["count"] // 3, _STRIP: corners["count"] - 2}
            count += by_mode.get(primitive.get("mode", _TRIANGLES), 0)
    return count


def _unsupported(header: dict[str, Any]) -> list[str]:
    """What trimesh would pass over in silence."""
    found = [
        name for name in header.get("extensionsRequired", []) if not any(word in name for word in _APPEARANCE)
    ]
    if "EXT_mesh_gpu_instancing" in header.get("extensionsUsed", []):
        found.append("EXT_mesh_gpu_instancing")
    if any("uri" in buffer and not buffer["uri"].startswith("data:") for buffer in header.get("buffers", [])):
        found.append("a buffer in another file")
    for mesh in header.get("meshes", []):
        for primitive in mesh["primitives"]:
            if primitive.get("mode") == _FAN:
                found.append("triangle fans")
            if "sparse" in header["accessors"][primitive["attributes"]["POSITION"]]:
                found.append("sparse positions")
    return found
