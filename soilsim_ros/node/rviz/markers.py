"""Turn the parts of the scene into markers: the ground in the site's frame, and the rest in TF's frames."""

import math
from collections.abc import Mapping

from soilsim_core import Simulator
from soilsim_core.drawing.bodies import BodyParts
from soilsim_core.drawing.ground import GroundParts
from soilsim_core.drawing.parts import Key, Part, Place
from soilsim_ros.node.rviz import serialization
from soilsim_ros.session.body_registry import BodyRegistry
from soilsim_ros.session.machines import Machines
from soilsim_ros.session.site import Site
from soilsim_ros.tf.transform import Transform


class GroundMarkers(GroundParts):
    def __init__(self, frame: str, simulator: Simulator) -> None:
        super().__init__(frame, simulator)
        self._cache = _MarkerCache()

    @property
    def picture(self) -> dict[Key, bytes]:
        return self._cache.markers(self.parts)


class BodyMarkers:
    def __init__(self, site: Site, bodies: BodyRegistry, machines: Machines) -> None:
        self._site, self._bodies, self._machines = site, bodies, machines
        self._parts = BodyParts(lambda machine, link: machines.frame(machine, link))
        self._cache = _MarkerCache()

    def picture(self, seconds: float = math.inf) -> dict[Key, bytes]:
        """Loads and forces are redrawn by turns, for about that long. The others stay as they were."""
        frame = self._site.settings.frame_id
        shapes = [
            *(
                (name, body.shape, Place(body.frame, body.mount or Transform()))
                for name, body in self._bodies.items()
                if body.shape
            ),
            *((body.name, body.shape, Place(frame, Transform.of(body.pose))) for body in self._bodies.parked),
        ]
        parts = self._parts.draw(frame, self._site.simulator, shapes, self._machines.running, seconds)
        return self._cache.markers(parts)


class _MarkerCache:
    """Serialises each part once."""

    def __init__(self) -> None:
        self._known: dict[Part, bytes] = {}

    def markers(self, parts: Mapping[Key, Part]) -> dict[Key, bytes]:
        known = self._known
        self._known = {
            part: known.get(part) or serialization.marker(key, part) for key, part in parts.items()
        }
        return {key: self._known[part] for key, part in parts.items()}
