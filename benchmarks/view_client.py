"""Join the live view as its page does, with no browser: keep what is sent, and count the bytes."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
import viser
import zstandard
from numpy.typing import NDArray
from viser.transforms import SO3
from websockets.sync.client import connect
from websockets.typing import Subprotocol

_TIMEOUT = 60  # only ends a wait that would otherwise hang


class Client:
    def __init__(self, url: str, **options: Any) -> None:
        self.nodes: dict[str, dict[str, Any]] = {}  # of the scene, by name
        self.controls: dict[str, dict[str, Any]] = {}  # of the panel
        self.messages: list[dict[str, Any]] = []
        self.bytes = 0
        protocols = [Subprotocol(f"viser-v{viser.__version__}")]
        address = url.replace("http", "ws", 1)
        self._socket = connect(
            address, subprotocols=protocols, max_size=None, max_queue=None, proxy=None, **options
        )
        self.look_at((0.0, 0.0, 0.0))

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def send(self, kind: str, **fields: object) -> None:
        self._socket.send(msgspec.msgpack.encode({"type": kind, **fields}))

    def look_at(self, point: tuple[float, float, float]) -> None:
        lens = {"fov": 1.0, "near": 0.1, "far": 100.0, "image_height": 100, "image_width": 100}
        pose = {"wxyz": (1.0, 0.0, 0.0, 0.0), "position": (9.0, 9.0, 9.0), "up_direction": (0.0, 0.0, 1.0)}
        self.send("ViewerCameraMessage", look_at=point, **lens, **pose)

    def control(self, label: str) -> dict[str, Any]:
        return next(each for each in self.controls.values() if each.get("label") == label)

    def set(self, label: str, value: object) -> None:
        self.control(label)["value"] = value
        self.send("GuiUpdateMessage", uuid=self.control(label)["uuid"], updates={"value": value})

    @property
    def has_backlog(self) -> bool:
        """Whether all has come that was shown before it joined."""
        return any(message["type"] == "ReplayDoneMessage" for message in self.messages)

    @property
    def html(self) -> str:
        return "".join(each.get("content", "") for each in self.controls.values())

    def triangles(self, prefix: str) -> NDArray[np.float64]:
        """(n, 3, 3), of the meshes whose names start so, where their poses put them."""
        found = [np.empty((0, 3))]
        for name, node in self.nodes.items():
            if name.startswith(f"/site/{prefix}") and (gltf := node.get("glb_data")):
                (length,) = struct.unpack_from("<I", gltf, 12)
                count = json.loads(gltf[20 : 20 + length])["accessors"][0]["count"]
                points = np.frombuffer(gltf, "<f4", 3 * count, 28 + length).reshape(-1, 3)
                turn = SO3(np.array(node.get("wxyz", (1.0, 0.0, 0.0, 0.0)))).as_matrix()
                found.append(points @ turn.T + np.float32(node.get("position", 0.0)))
        return np.concatenate(found).reshape(-1, 3, 3)

    def read_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            packet = self._socket.recv(_TIMEOUT, decode=False)
            self.bytes += len(packet)
            size, packed = struct.unpack_from("<QQ", packet)
            content = zstandard.decompress(packet[16 : 16 + packed], size)
            for message in msgspec.msgpack.decode(content)["messages"]:
                self.messages.append(message)
                self._apply(message)

    def _apply(self, message: dict[str, Any]) -> None:
        kind, changes = message["type"], message | message.get("props", {}) | message.get("updates", {})
        things, key = (self.controls, "uuid") if "uuid" in message else (self.nodes, "name")
        if "Remove" in kind:
            things.pop(message[key], None)
        elif "props" in message:
            things[message[key]] = changes
        elif message.get(key) in things:
            things[message[key]] |= changes
