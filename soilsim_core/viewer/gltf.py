"""Pack coloured triangles as binary glTF, the one form in which viser takes a colour for each corner."""

import json
import struct

import numpy as np
from numpy.typing import NDArray

from ..drawing.surface import Floats

_FLOAT = 5126
_UNLIT = "KHR_materials_unlit"  # the colours have their daylight already
# three.js's ACES tone mapping, which viser applies to all that it draws.
_EXPOSURE = 1 / 0.6
_INTO_ACES = [(0.59719, 0.35458, 0.04823), (0.07600, 0.90834, 0.01566), (0.02840, 0.13383, 0.83777)]
_OUT_OF_ACES = [(1.60475, -0.53108, -0.07367), (-0.10208, 1.10813, -0.00605), (-0.00327, -0.07276, 1.07602)]
_UNDO_INTO, _UNDO_OUT = np.linalg.inv([_INTO_ACES, _OUT_OF_ACES]).astype(np.float32)


def binary_gltf(corners: Floats, colours: Floats) -> bytes:
    """Both arrays are (n, 3, 3). Triangles show from both sides."""
    points = corners.reshape(-1, 3).astype("<f4")
    data = points.tobytes() + _before_tone_mapping(colours.reshape(-1, 3)).astype("<f4").tobytes()
    vectors = {"bufferView": 0, "componentType": _FLOAT, "type": "VEC3", "count": len(points)}
    axes = points.T.copy()  # whose rows are quicker to search
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": [_UNLIT],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}],
        "materials": [{"doubleSided": True, "extensions": {_UNLIT: {}}}],
        "accessors": [
            vectors | {"min": axes.min(axis=1).tolist(), "max": axes.max(axis=1).tolist()},
            vectors | {"byteOffset": points.nbytes},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 12}],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = [struct.pack("<I4s", len(text), b"JSON"), text, struct.pack("<I4s", len(data), b"BIN"), data]
    return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])


def _before_tone_mapping(colours: Floats) -> NDArray[np.float32]:
    """The linear light that comes out on the screen as these sRGB colours, so that they match a legend."""
    srgb = colours.astype(np.float32).clip(0.0, 0.97)  # white would take endless light
    linear = np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    mapped = linear @ _UNDO_OUT.T
    # The curve is a ratio of two quadratics.
    a, b, c = 1 - 0.983729 * mapped, 0.0245786 - 0.432951 * mapped, -0.000090537 - 0.238081 * mapped
    light = (np.sqrt(b * b - 4 * a * c) - b) / (2 * a)
    return np.asarray(np.maximum(light @ _UNDO_INTO.T / _EXPOSURE, 0.0))
