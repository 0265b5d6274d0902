"""Describe a whole site in this process: its parts, and the pose of each frame that they are in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..pose import Pose
from ..simulator import Simulator
from .bodies import BodyParts, mounted_bodies
from .ground import GroundParts
from .layers import Layer
from .parts import Key, Part, Place, matrix_of
from .surface import Floats

if TYPE_CHECKING:  # it would import MuJoCo
    from ..dynamics import Fleet, Machine

_SITE = "site"


def contents_of(site: Simulator | Fleet) -> tuple[Simulator, Mapping[str, Machine]]:
    if isinstance(site, Simulator):
        return site, {}
    if not isinstance(getattr(site, "sim", None), Simulator):
        raise TypeError(f"site must be a Simulator or a Fleet, not {type(site).__name__}")
    return site.sim, site.machines


class Scene:
    """`frames` has a 4 by 4 pose, in the site's frame, for each frame of the parts."""

    def __init__(self) -> None:
        self.frames = {_SITE: np.eye(4)}
        self._ground: GroundParts | None = None
        self._bodies = BodyParts(_link_frame)
        self._body_parts: dict[Key, Part] = {}

    @property
    def parts(self) -> dict[Key, Part]:
        return (self._ground.parts if self._ground else {}) | self._body_parts

    def draw_ground(
        self, simulator: Simulator, layer: Layer | None = None, focus: tuple[float, float] | None = None
    ) -> None:
        """Catch up with a simulator, which need not be the last one. See `GroundParts.look` for the rest."""
        ground = self._ground = self._ground or GroundParts(_SITE, simulator)
        ground.look(simulator, layer, focus)
        while not ground.is_up_to_date:
            ground.draw_next()

    def draw_bodies(self, site: Simulator | Fleet) -> None:
        simulator, machines = contents_of(site)
        mounted = mounted_bodies(machines)
        free = {f"bodies/{name}": body for name, body in simulator.bodies.items() if name not in mounted}
        shapes = [(body.name, body.shape, Place(frame)) for frame, body in free.items()]
        self._body_parts = self._bodies.draw(_SITE, simulator, shapes, machines)

        self.frames = {_SITE: np.eye(4)} | {frame: _matrix(body.pose) for frame, body in free.items()}
        for name, machine in machines.items():
            for link in machine.model.links:
                self.frames[_link_frame(name, link.name)] = _matrix(machine.link_pose(link.name))


def _link_frame(machine: str, link: str) -> str:
    return f"machines/{machine}/{link}"


def _matrix(pose: Pose) -> Floats:
    return matrix_of((*pose.position, *pose.orientation))
