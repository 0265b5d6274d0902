"""Draw each body's steel, its load and the force on it as markers, and the links of each driven machine.

All three are fixed in the body's frame, so that RViz moves them together between messages. The arrow of a
wheel would spin there, so it stands in the site's frame.
"""

import math
import time

import numpy as np

from soilsim_core import Body, Mesh, Wheel
from soilsim_core.drawing import shading
from soilsim_core.drawing.body_shapes import ARROW_THICKNESS, diameter, force_arrow, load_surface
from soilsim_core.drawing.surface import Floats
from soilsim_core.gear import Gear
from soilsim_core.machines import MachineModel
from soilsim_ros.node.rviz import serialization
from soilsim_ros.node.rviz.serialization import Key, Place
from soilsim_ros.session.body_registry import BodyRegistry
from soilsim_ros.session.machines import Machines
from soilsim_ros.session.site import Site
from soilsim_ros.tf.transform import Transform

_TRIANGLES_AT_ONCE = 4000  # so that a detailed mesh is spread over messages
_OUTLINE_VERTICES = 200  # are enough to tell where a body is
_UNSEEN = 1e-3  # in diameters of the body: a smaller change is not worth a message


class BodyMarkers:
    def __init__(self, site: Site, bodies: BodyRegistry, machines: Machines) -> None:
        self._site, self._bodies, self._machines = site, bodies, machines
        self._links: dict[tuple[str, MachineModel], dict[Key, bytes]] = {}
        self._cached: dict[tuple[str, int, Place], _CachedMarkers] = {}

    def picture(self, seconds: float = math.inf) -> dict[Key, bytes]:
        """Loads and forces are redrawn by turns, for about that long. The others stay as they were."""
        simulator, deadline = self._site.simulator, time.monotonic() + seconds
        known, self._cached = self._cached, {}
        site_frame = self._site.settings.frame_id
        for name, shape, place in self._present():
            identity = name, id(shape), place
            self._cached[identity] = known.get(identity) or _CachedMarkers(name, shape, place, site_frame)
        for markers in sorted(self._cached.values(), key=lambda markers: markers.drawn_at):
            if body := simulator.bodies.get(markers.name):
                markers.redraw(body, simulator.terrain.cell_size)
                if markers.drawn_at > deadline:
                    break
        picture = self._machine_links()
        for markers in self._cached.values():
            if markers.name.partition("/")[0] not in self._machines.running:
                picture |= markers.steel
            if markers.name in simulator.bodies:
                picture |= markers.load_and_force
        return picture

    def _machine_links(self) -> dict[Key, bytes]:
        """As their URDFs draw them, which takes in the steel of their tools."""
        present = [(name, machine.model) for name, machine in self._machines.running.items()]
        self._links = {each: self._links.get(each) or self._drawn(*each) for each in present}
        return {key: marker for links in self._links.values() for key, marker in links.items()}

    def _drawn(self, machine: str, model: MachineModel) -> dict[Key, bytes]:
        markers: dict[Key, bytes] = {}
        for link in model.links:
            if link.visuals:
                corners = np.concatenate([visual.triangles for visual in link.visuals])
                colours = np.concatenate(
                    [shading.lit_faces(each.triangles, shading.paint_of(each)) for each in link.visuals]
                )
                place = Place(self._machines.frame(machine, link.name))
                markers |= _solid(f"machines/{machine}/{link.name}", place, corners, colours)
        return markers

    def _present(self) -> list[tuple[str, Mesh, Place]]:
        site_frame = self._site.settings.frame_id
        return [
            *(
                (name, b.shape, Place(b.frame, b.mount or Transform()))
                for name, b in self._bodies.items()
                if b.shape
            ),
            *((b.name, b.shape, Place(site_frame, Transform.of(b.pose))) for b in self._bodies.parked),
            *(
                (machine.bodies[tool].name, mount.shape, Place(self._machines.frame(name, mount.link)))
                for name, machine in self._machines.running.items()
                for tool, mount in machine.model.mounts.items()
                if not isinstance(mount.shape, Gear)
            ),
        ]


class _CachedMarkers:
    """One body's markers, each kept until it changes."""

    def __init__(self, name: str, shape: Mesh, place: Place, site_frame: str) -> None:
        self.name, self._place, self._site_frame = name, place, site_frame
        self._shape = shape  # keeps its id from being used again
        self._outline = shape.vertices[:: math.ceil(len(shape.vertices) / _OUTLINE_VERTICES)]
        self._size = diameter(self._outline)
        self._load: dict[Key, bytes] = {}
        self._load_shows = np.full(4, np.inf)
        self._arrow = np.full((2, 3), np.inf)
        self.drawn_at = -math.inf
        self.load_and_force: dict[Key, bytes] = {}
        corners = shape.vertices[shape.faces]
        self.steel = _solid(f"bodies/{name}", place, corners, shading.lit_faces(corners, shading.STEEL))

    def redraw(self, body: Body, cell_size: float) -> None:
        self.load_and_force = self._load_of(body, cell_size) | self._force_on(body)
        self.drawn_at = time.monotonic()

    def _load_of(self, body: Body, cell_size: float) -> dict[Key, bytes]:
        points = body.soil_points()
        if not len(points):
            return {}
        axes, origin = _axes(body), body.pose.position
        depth = body.soil_volume / (len(points) * cell_size**2)
        shows = np.append(axes @ (points.mean(axis=0) - origin), depth)
        if abs(shows - self._load_shows).max() > _UNSEEN * self._size:
            key = Key(f"loads/{self.name}")
            corners, colours = load_surface(points, cell_size)
            corners = (corners.reshape(-1, 3) - origin) @ axes.T
            self._load_shows, self._load = (
                shows,
                {key: serialization.triangles(key, self._place, corners, colours)},
            )
        return self._load

    def _force_on(self, body: Body) -> dict[Key, bytes]:
        axes = _axes(body)
        arrow = force_arrow(body.force, self._outline @ axes, axes[1])
        if arrow is None:
            return {}
        place = self._place
        if isinstance(self._shape, Wheel):
            place = Place(self._site_frame, Transform(*body.pose.position))
        else:
            arrow = arrow @ axes.T
        if abs(arrow - self._arrow).max() > _UNSEEN * self._size:
            self._arrow = arrow
        key, thickness = Key(f"forces/{self.name}"), ARROW_THICKNESS * self._size
        return {key: serialization.arrow(key, place, self._arrow, thickness, shading.FORCE)}


def _solid(namespace: str, place: Place, corners: Floats, colours: Floats) -> dict[Key, bytes]:
    markers = {}
    for number, first in enumerate(range(0, len(corners), _TRIANGLES_AT_ONCE)):
        key, part = Key(namespace, number), slice(first, first + _TRIANGLES_AT_ONCE)
        markers[key] = serialization.triangles(key, place, corners[part], colours[part])
    return markers


def _axes(body: Body) -> Floats:
    """As rows, in the site's frame."""
    turn = Transform(0.0, 0.0, 0.0, *body.pose.orientation)
    return np.array([turn.apply(1.0, 0.0, 0.0), turn.apply(0.0, 1.0, 0.0), turn.apply(0.0, 0.0, 1.0)])
