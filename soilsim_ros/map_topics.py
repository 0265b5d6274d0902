"""The ground on a topic: a part of the site, as a GridMap or as a PointCloud2."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from soilsim_ros import messages
from soilsim_ros.layers import Layers, LiveLayers
from soilsim_ros.local_frame import LocalFrame
from soilsim_ros.pacing import Pace
from soilsim_ros.patches import Patch
from soilsim_ros.simulation import Simulation
from soilsim_ros.topic import Topic

# Gives the part to show now, or None if that is not known yet.
Choice = Callable[[], Patch | None]


class MapTopic(ABC):
    """A chore for a Rota."""

    def __init__(self, topic: Topic, simulation: Simulation, layers: Iterable[str], choose: Choice) -> None:
        self.topic, self.pace = topic, Pace(simulation.settings.map_rate)
        self._simulation, self._choose = simulation, choose
        self._live = LiveLayers(simulation, layers)

    @property
    def is_urgent(self) -> bool:
        return self.topic.owes_message

    def do(self) -> None:
        if patch := self._choose():
            self._live.catch_up(patch)
            self.topic.show(self._live.version, lambda: self._message(patch, self._live.layers))

    @abstractmethod
    def _message(self, patch: Patch, layers: Layers) -> Any: ...


class GridTopic(MapTopic):
    def __init__(self, topic: Topic, simulation: Simulation, choose: Choice) -> None:
        super().__init__(topic, simulation, simulation.settings.maps.layers, choose)

    def _message(self, patch: Patch, layers: Layers) -> GridMap:
        return messages.grid_map(messages.site_header(self._simulation), patch, layers)


class CloudTopic(MapTopic):
    def __init__(self, topic: Topic, simulation: Simulation, choose: Choice, frame: LocalFrame) -> None:
        super().__init__(topic, simulation, ["elevation"], choose)
        self._frame = frame

    def _message(self, patch: Patch, layers: Layers) -> PointCloud2:
        origin = self._frame.origin
        return messages.point_cloud(
            self._frame.header(), patch.points(layers["elevation"], origin.x, origin.y)
        )


def site_maps(node: Node, simulation: Simulation, frame: LocalFrame) -> list[MapTopic]:
    limits = simulation.settings.maps

    def overview() -> Patch:
        return Patch.whole(simulation.simulator.terrain, min(limits.overview_cells, limits.max_cells))

    def whole() -> Patch:
        terrain = simulation.simulator.terrain
        return (
            overview()
            if math.prod(terrain.shape) > limits.max_cells
            else Patch.whole(terrain, limits.max_cells)
        )

    return [
        GridTopic(Topic(node, GridMap, "~/terrain"), simulation, whole),
        CloudTopic(Topic(node, PointCloud2, "~/terrain_cloud"), simulation, overview, frame),
    ]
