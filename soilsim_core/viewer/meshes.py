"""Keep the browser's meshes the same as a scene's parts, and send only what has changed."""

import threading
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
import viser
from viser.transforms import SO3

from ..drawing.parts import GROUND, HEAD_LENGTH, HEAD_WIDTH, Arrow, Key, Part, Place, matrix_of
from ..drawing.surface import Floats
from .gltf import binary_gltf

# The browser unpacks a mesh in the background. The old one stays for this long, or a gap would flash.
_OVERLAP_SECONDS = 0.1
_STILL = 1e-4  # metres or radians: a smaller move is not sent
_SHADOW = 0.3  # its opacity on the ground, where it tells how high a tool is


class _Pose(NamedTuple):
    matrix: Floats
    wxyz: Floats

    @property
    def position(self) -> Floats:
        return self.matrix[:3, 3]


class Meshes:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._root = server.scene.add_frame("/site", show_axes=False)
        self._shown: dict[Key, tuple[Part, viser.SceneNodeHandle]] = {}
        self._poses: dict[Place, _Pose] = {}  # as last sent
        self._retiring: dict[Key, viser.SceneNodeHandle] = {}
        self._lock = threading.Lock()  # since the server's thread removes those

    def show(self, parts: Mapping[Key, Part], frames: Mapping[str, Floats], origin: Floats) -> None:
        """These parts, and no others. Browsers draw in float32, so poses are sent from `origin`."""
        moved = self._find_poses({part.place for part in parts.values()}, frames, origin)
        with self._lock, self._server.atomic():
            for key in self._shown.keys() - parts.keys():
                self._retire(key, self._shown.pop(key)[1])
            for key, part in parts.items():
                before, handle = self._shown.get(key, (None, None))
                if part is not before:
                    self._shown[key] = part, self._replace(key, part, handle)
                if before and before.place == part.place and part.place in moved:
                    # The mesh that is on its way out moves too, or a load would trail behind its bucket.
                    for each in filter(None, (self._shown[key][1], self._retiring.get(key))):
                        pose = self._poses[part.place]
                        each.position, each.wxyz = pose.position, pose.wxyz

    def shift(self, offset: Floats) -> None:
        """Move them all."""
        self._root.position = offset

    def _find_poses(self, places: set[Place], frames: Mapping[str, Floats], origin: Floats) -> set[Place]:
        """Gives the places that have moved."""
        self._poses = {place: pose for place, pose in self._poses.items() if place in places}
        moved = set()
        for place in places:
            pose = frames[place.frame] @ matrix_of(place.pose)
            pose[:3, 3] -= origin
            if place not in self._poses or abs(pose - self._poses[place].matrix).max() > _STILL:
                self._poses[place] = _Pose(pose, SO3.from_matrix(pose[:3, :3]).wxyz.astype(float))
                moved.add(place)
        return moved

    def _replace(self, key: Key, part: Part, old: viser.SceneNodeHandle | None) -> viser.SceneNodeHandle:
        """A key has two names, used by turns, since the server remembers each name that it removes."""
        name = f"{self._root.name}/{quote(key.namespace, safe='', errors='replace')} {key.number}"
        pose = self._poses[part.place]
        if old and not (isinstance(part, Arrow) and old.name == name):  # an arrow is replaced at once
            self._retire(key, old)
        if isinstance(part, Arrow):
            radius = part.thickness / 2
            return self._server.scene.add_arrows(
                name,
                part.ends[None],
                np.array(part.colour),
                shaft_radius=radius,
                head_radius=HEAD_WIDTH * radius,
                head_length=HEAD_LENGTH * part.thickness,
                position=pose.position,
                wxyz=pose.wxyz,
            )
        if key in self._retiring and self._retiring[key].name == f"{name}a":
            name += "b"
        else:
            name += "a"
        is_ground = key.namespace == GROUND
        return self._server.scene.add_glb(
            name,
            binary_gltf(part.corners, part.colours),
            position=pose.position,
            wxyz=pose.wxyz,
            cast_shadow=not is_ground,
            receive_shadow=is_ground and _SHADOW,
        )

    def _retire(self, key: Key, handle: viser.SceneNodeHandle) -> None:
        if isinstance(handle, viser.ArrowsHandle):
            handle.remove()
            return
        if earlier := self._retiring.get(key):
            earlier.remove()
        self._retiring[key] = handle
        loop = self._server.get_event_loop()
        loop.call_soon_threadsafe(loop.call_later, _OVERLAP_SECONDS, self._remove, key, handle)

    def _remove(self, key: Key, handle: viser.SceneNodeHandle) -> None:
        with self._lock:
            if self._retiring.get(key) is handle:
                self._retiring.pop(key).remove()
