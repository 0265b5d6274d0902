"""Soil on a topic: a part of the ground as a GridMap or as a PointCloud2, and the loads as points."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from soilsim_ros.node import messages
from soilsim_ros.node.local_frame import LocalFrame
from soilsim_ros.node.pacing import Pace
from soilsim_ros.node.topic import Topic
from soilsim_ros.session.layers import Layers, LiveLayers
from soilsim_ros.session.patches import Patch
from soilsim_ros.session.simulation import Simulation

# Gives the part to show now, or None if that is not known yet.
Choice = Callable[[], Patch | None]


class MapTopic(ABC):
    """A chore for a Rota."""

    def __init__(self, topic: Topic, rate: float) -> None:
        self.topic, self.pace = topic, Pace(rate)

    @property
    def is_urgent(self) -> bool:
        return self.topic.owes_message

    @abstractmethod
    def do(self) -> None: ...


class PatchTopic(MapTopic):
    def __init__(self, topic: Topic, simulation: Simulation, layers: Iterable[str], choose: Choice) -> None:
        super().__init__(topic, simulation.settings.map_rate)
        self._simulation, self._choose = simulation, choose
        self._live = LiveLayers(simulation, layers)

    def do(self) -> None:
        if patch := self._choose():
            self._live.catch_up(patch)
            self.topic.show(self._live.version, lambda: self._message(patch, self._live.layers))

    @abstractmethod
    def _message(self, patch: Patch, layers: Layers) -> Any: ...


class GridTopic(PatchTopic):
    def __init__(self, topic: Topic, simulation: Simulation, choose: Choice) -> None:
        super().__init__(topic, simulation, simulation.settings.maps.layers, choose)

    def _message(self, patch: Patch, layers: Layers) -> GridMap:
        return messages.grid_map(messages.site_header(self._simulation), patch, layers)


class CloudTopic(PatchTopic):
    def __init__(
        self, topic: Topic, simulation: Simulation, choose: Choice, frame: LocalFrame, *, stamped: bool = True
    ) -> None:
        super().__init__(topic, simulation, ["elevation"], choose)
        self._frame, self._stamped = frame, stamped

    def _message(self, patch: Patch, layers: Layers) -> PointCloud2:
        origin = self._frame.origin
        return messages.point_cloud(
            self._frame.header(stamped=self._stamped), patch.points(layers["elevation"], origin.x, origin.y)
        )


class UnstampedLoadsTopic(MapTopic):
    def __init__(self, topic: Topic, simulation: Simulation, frame: LocalFrame) -> None:
        super().__init__(topic, simulation.settings.body_soil_rate)
        self._simulation, self._frame = simulation, frame

    def do(self) -> None:
        simulation = self._simulation
        moment = simulation.stamp, simulation.edits
        self.topic.show(moment, lambda: loads_cloud(simulation, self._frame, stamped=False))


def loads_cloud(simulation: Simulation, frame: LocalFrame, *, stamped: bool = True) -> PointCloud2:
    loads = (body.soil_points() for body in simulation.simulator.bodies.values())
    points = np.vstack([np.empty((0, 3)), *loads]) - frame.origin.position
    return messages.point_cloud(frame.header(stamped=stamped), points)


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

    def for_rviz(name: str) -> Topic:
        return Topic(node, PointCloud2, name, repeats=True)

    return [
        GridTopic(Topic(node, GridMap, "~/terrain"), simulation, whole),
        CloudTopic(Topic(node, PointCloud2, "~/terrain_cloud"), simulation, overview, frame),
        # RViz drops a cloud if TF has not reached its stamp. Other readers need the stamp, and no repeats.
        CloudTopic(for_rviz("~/rviz_terrain_cloud"), simulation, overview, frame, stamped=False),
        UnstampedLoadsTopic(for_rviz("~/rviz_body_soil"), simulation, frame),
    ]
