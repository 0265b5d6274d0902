"""`Page`: serve one web page, with a scene's parts, a camera on them and a caption."""

from collections.abc import Iterable, Mapping

import numpy as np
import viser

from ..drawing.parts import GROUND, Key, Part, Triangles, matrix_of
from ..drawing.surface import Floats
from . import panel
from .meshes import Meshes
from .server import Server

_SKY = (214, 226, 238)
_FIELD_OF_VIEW = 0.7  # radians, from top to bottom
_TOWARDS_CAMERA = np.array([0.42, -0.75, 0.51])  # from the sunny side
_DISTANCE = 3.2  # in radii of what is looked at
_FLAT = 0.85  # ground fills less of the view than a ball of its radius
_WORKING_ROOM = 6.0  # metres: the most that is shown around a lone tool


class Page:
    def __init__(self, host: str, port: int) -> None:
        self.server = server = Server(host, port)
        server.gui.configure_theme(control_width="large", show_logo=False, show_share_button=False)
        server.gui.main_panel.dock_right()
        server.gui.set_panel_label("soilsim")
        server.scene.set_background_image(np.full((1, 1, 3), _SKY, np.uint8), "png")
        # Only arrows are lit, and reflections would bleach them.
        server.scene.configure_environment_map(None)
        server.scene.add_light_ambient("/daylight", intensity=2.0)
        server.initial_camera.fov = _FIELD_OF_VIEW
        self._caption = server.gui.add_html("")
        self._meshes = Meshes(server)
        self._origin, self._shift = np.zeros((2, 3))
        self.is_closed = False
        print(f"Open {server.url} in a browser", flush=True)

    @property
    def is_watched(self) -> bool:
        return bool(self.server.get_clients())

    @property
    def focus(self) -> tuple[float, float] | None:
        """The site's x and y that the camera which moved last looks at."""
        cameras = [client.camera for client in self.server.get_clients().values()]
        if not cameras:
            return None
        latest = max(cameras, key=lambda camera: camera.update_timestamp)
        x, y, _ = latest.look_at + self._origin - self._shift
        return (x, y) if np.isfinite(x + y) else None

    def aim(self, parts: Mapping[Key, Part], frames: Mapping[str, Floats]) -> None:
        """Point every camera at the bodies, or at the whole ground if there are none."""
        ground = _corners((part for key, part in parts.items() if key.namespace == GROUND), frames)
        bodies = _corners((part for key, part in parts.items() if key.namespace != GROUND), frames)
        if not len(ground):
            return
        middle, site_radius = _ball_around(ground)
        radius = _FLAT * site_radius
        if len(bodies):
            middle, radius = _ball_around(bodies)
            radius = max(radius, min(3 * radius, _WORKING_ROOM, site_radius))
        self._origin = middle
        cameras: list[viser.InitialCameraConfig | viser.CameraHandle] = [self.server.initial_camera]
        for camera in cameras + [client.camera for client in self.server.get_clients().values()]:
            camera.position, camera.look_at = _DISTANCE * radius * _TOWARDS_CAMERA, np.zeros(3)
            camera.near, camera.far = radius / 200, 40 * max(radius, site_radius)

    def show(self, parts: Mapping[Key, Part], frames: Mapping[str, Floats], caption: str) -> None:
        self._meshes.show(parts, frames, self._origin)
        self._caption.content = panel.paragraph(caption)

    def follow(self, travel: Floats) -> None:
        """Carry the cameras this far from their aim. It is the site that moves, so as not to fight a drag."""
        if abs(travel + self._shift).max() > 1e-3:
            self._shift = -travel
            self._meshes.shift(self._shift)

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            self.server.stop()


def _corners(parts: Iterable[Part], frames: Mapping[str, Floats]) -> Floats:
    """(n, 3), in the site's frame."""
    placed = [np.empty((0, 3))]
    for part in parts:
        if isinstance(part, Triangles):
            pose = frames[part.place.frame] @ matrix_of(part.place.pose)
            placed.append(part.corners.reshape(-1, 3) @ pose[:3, :3].T + pose[:3, 3])
    return np.concatenate(placed)


def _ball_around(points: Floats) -> tuple[Floats, float]:
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, float(np.linalg.norm(high - low)) / 2
