"""Read a mesh file with the reader that its suffix calls for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..reading import contents
from ..triangles import Triangles
from . import dae, glb, obj, stl

_READERS = {".stl": stl.read, ".obj": obj.read, ".dae": dae.read, ".glb": glb.read}


def read_mesh(path: Path, scale: Sequence[float]) -> Triangles:
    if 0 in scale:
        raise ValueError("its scale must not be 0")
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise ValueError(f"a mesh file's name must end in one of {', '.join(_READERS)}")
    with np.errstate(invalid="ignore", over="ignore"):
        triangles: Triangles = reader(contents(path)) * np.array(scale)
    if not len(triangles):
        raise ValueError("it has no triangles")
    if not np.isfinite(triangles).all():
        raise ValueError("it has a vertex that is NaN or infinite")
    return triangles
