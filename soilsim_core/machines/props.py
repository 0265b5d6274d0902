"""Make the meshes by which rays see a machine's links."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..limits import MAX_TRIANGLES
from ..shapes import Mesh, have_area
from .model import MachineModel
from .parts import Floats


class Panel(NamedTuple):
    """All of one link's visuals that have one colour."""

    link: str
    shape: Mesh
    color: tuple[float, float, float] | None


@lru_cache(maxsize=32)
def panels_of(model: MachineModel) -> list[Panel]:
    visuals: dict[tuple[str, tuple[float, float, float] | None], list[Floats]] = {}
    for link in model.links:
        for visual in link.visuals:
            color = None if visual.color is None else (*visual.color.tolist(),)
            visuals.setdefault((link.name, color), []).append(visual.triangles)
    panels = []
    for (name, color), triangles in visuals.items():
        whole = np.concatenate(triangles)
        whole = whole[have_area(whole)]
        for first in range(0, len(whole), MAX_TRIANGLES):
            panels.append(Panel(name, Mesh.of_triangles(whole[first : first + MAX_TRIANGLES]), color))
    return panels
