"""Draw each body's steel, its load and the force on it, and the links of each driven machine.

All three are fixed in the body's frame, so that a viewer moves them together between redraws. The arrow of a
wheel would spin there, so it stands in the site's frame.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..body import Body
from ..gear import Wheel
from ..machines import MachineModel
from ..shapes import Mesh
from ..simulator import Simulator
from . import shading
from .body_shapes import ARROW_THICKNESS, diameter, force_arrow, load_surface
from .parts import Arrow, Key, Part, Place, Triangles
from .surface import Floats

if TYPE_CHECKING:  # it would import MuJoCo
    from ..dynamics import Machine

_TRIANGLES_AT_ONCE = 4000  # so that a detailed mesh is spread over messages
_OUTLINE_VERTICES = 200  # are enough to tell where a body is
_UNSEEN = 1e-3  # in diameters of the body: a smaller change is not worth a message


def mounted_bodies(machines: Mapping[str, Machine]) -> set[str]:
    """The names of their tools, wheels and tracks."""
    return {body.name for machine in machines.values() for body in machine.bodies.values()}


class BodyParts:
    def __init__(self, link_frame: Callable[[str, str], str]) -> None:
        """`link_frame` names the frame of a machine's link, from the names of both."""
        self._link_frame = link_frame
        self._links: dict[tuple[str, MachineModel], dict[Key, Part]] = {}
        self._drawn: dict[tuple[str, int, Place], _DrawnBody] = {}

    def draw(
        self,
        site_frame: str,
        simulator: Simulator,
        shapes: Iterable[tuple[str, Mesh, Place]],
        machines: Mapping[str, Machine],
        seconds: float = math.inf,
    ) -> dict[Key, Part]:
        """`shapes` are the named bodies that belong to no machine. They need not be in the simulator yet.

        Loads and forces are redrawn by turns, for about `seconds`. The others stay as they were.
        """
        deadline = time.monotonic() + seconds
        known, self._drawn = self._drawn, {}
        for name, shape, place in (*shapes, *self._tools(machines)):
            identity = name, id(shape), place
            self._drawn[identity] = known.get(identity) or _DrawnBody(name, shape, place, site_frame)
        for drawn in sorted(self._drawn.values(), key=lambda drawn: drawn.drawn_at):
            if body := simulator.bodies.get(drawn.name):
                drawn.redraw(body, simulator.terrain.cell_size)
                if drawn.drawn_at > deadline:
                    break
        parts, mounted = self._machine_links(machines), mounted_bodies(machines)
        for drawn in self._drawn.values():
            if drawn.name not in mounted:
                parts |= drawn.steel
            if drawn.name in simulator.bodies:
                parts |= drawn.load_and_force
        return parts

    def _tools(self, machines: Mapping[str, Machine]) -> list[tuple[str, Mesh, Place]]:
        return [
            (machine.bodies[tool].name, mount.shape, Place(self._link_frame(name, mount.link)))
            for name, machine in machines.items()
            for tool, mount in machine.model.tools.items()
        ]

    def _machine_links(self, machines: Mapping[str, Machine]) -> dict[Key, Part]:
        """As their URDFs draw them, which takes in the steel of their tools."""
        present = [(name, machine.model) for name, machine in machines.items()]
        self._links = {each: self._links.get(each) or self._links_of(*each) for each in present}
        return {key: part for links in self._links.values() for key, part in links.items()}

    def _links_of(self, machine: str, model: MachineModel) -> dict[Key, Part]:
        parts: dict[Key, Part] = {}
        for link in model.links:
            if link.visuals:
                corners = np.concatenate([visual.triangles for visual in link.visuals])
                colours = np.concatenate(
                    [shading.lit_faces(each.triangles, shading.paint_of(each)) for each in link.visuals]
                )
                place = Place(self._link_frame(machine, link.name))
                parts |= _solid(f"machines/{machine}/{link.name}", place, corners, colours)
        return parts


class _DrawnBody:
    """One body's parts, each kept until it changes."""

    def __init__(self, name: str, shape: Mesh, place: Place, site_frame: str) -> None:
        self.name, self._place, self._site_frame = name, place, site_frame
        self._shape = shape  # keeps its id from being used again
        self._outline = shape.vertices[:: math.ceil(len(shape.vertices) / _OUTLINE_VERTICES)]
        self._size = diameter(self._outline)
        self._load: dict[Key, Part] = {}
        self._load_shows = np.full(4, np.inf)
        self._arrow = Arrow(place, np.full((2, 3), np.inf), ARROW_THICKNESS * self._size, shading.FORCE)
        self.drawn_at = -math.inf
        self.load_and_force: dict[Key, Part] = {}
        corners = shape.vertices[shape.faces]
        self.steel = _solid(f"bodies/{name}", place, corners, shading.lit_faces(corners, shading.STEEL))

    def redraw(self, body: Body, cell_size: float) -> None:
        self.load_and_force = self._load_of(body, cell_size) | self._force_on(body)
        self.drawn_at = time.monotonic()

    def _load_of(self, body: Body, cell_size: float) -> dict[Key, Part]:
        points = body.soil_points()
        if not len(points):
            return {}
        axes, origin = _axes(body), body.pose.position
        depth = body.soil_volume / (len(points) * cell_size**2)
        shows = np.append(axes @ (points.mean(axis=0) - origin), depth)
        if abs(shows - self._load_shows).max() > _UNSEEN * self._size:
            corners, colours = load_surface(points, cell_size)
            in_body = ((corners.reshape(-1, 3) - origin) @ axes.T).reshape(-1, 3, 3)
            self._load_shows = shows
            self._load = {Key(f"loads/{self.name}"): Triangles(self._place, in_body, colours)}
        return self._load

    def _force_on(self, body: Body) -> dict[Key, Part]:
        axes = _axes(body)
        arrow = force_arrow(body.force, self._outline @ axes, axes[1])
        if arrow is None:
            return {}
        place = self._place
        if isinstance(self._shape, Wheel):
            place = Place.at(self._site_frame, *body.pose.position)
        else:
            arrow = arrow @ axes.T
        if abs(arrow - self._arrow.ends).max() > _UNSEEN * self._size:
            self._arrow = replace(self._arrow, ends=arrow)
        if place != self._arrow.place:
            self._arrow = replace(self._arrow, place=place)
        return {Key(f"forces/{self.name}"): self._arrow}


def _solid(namespace: str, place: Place, corners: Floats, colours: Floats) -> dict[Key, Part]:
    pieces = (
        np.s_[first : first + _TRIANGLES_AT_ONCE] for first in range(0, len(corners), _TRIANGLES_AT_ONCE)
    )
    return {
        Key(namespace, number): Triangles(place, corners[piece], colours[piece])
        for number, piece in enumerate(pieces)
    }


def _axes(body: Body) -> Floats:
    """As rows, in the site's frame."""
    return body.pose.axes.T
