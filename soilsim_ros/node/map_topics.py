"""Publish a region of the ground as a GridMap or as a PointCloud2, and the loads as points."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from soilsim_ros.node import messages
from soilsim_ros.node.latched_topic import LatchedTopic
from soilsim_ros.node.local_frame import LocalFrame
from soilsim_ros.node.scheduling import RateLimit
from soilsim_ros.session.map_layers import LiveLayers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.simulation import Simulation

# Gives the part to show now, or None if that is not known yet.
RegionChoice = Callable[[], MapRegion | None]


class MapTopic(ABC):
    """A task for a Scheduler."""

    def __init__(self, topic: LatchedTopic, rate: float) -> None:
        self.topic, self.rate_limit = topic, RateLimit(rate)

    @property
    def is_urgent(self) -> bool:
        return self.topic.owes_message

    @abstractmethod
    def run(self) -> None: ...


class RegionTopic(MapTopic):
    def __init__(
        self, topic: LatchedTopic, simulation: Simulation, layers: Iterable[str], choose: RegionChoice
    ) -> None:
        super().__init__(topic, simulation.settings.map_rate)
        self._simulation, self._choose = simulation, choose
        self._live = LiveLayers(simulation.site, layers)

    def run(self) -> None:
        if region := self._choose():
            self._live.catch_up(region)
            self.topic.show(self._live.version, lambda: self._message(region))

    @abstractmethod
    def _message(self, region: MapRegion) -> Any: ...


class GridTopic(RegionTopic):
    def __init__(self, topic: LatchedTopic, simulation: Simulation, choose: RegionChoice) -> None:
        super().__init__(topic, simulation, simulation.settings.maps.layers, choose)
        self._map = messages.LiveGridMap(self._live)

    def _message(self, region: MapRegion) -> GridMap:
        return self._map.message(messages.site_header(self._simulation), region)


class CloudTopic(RegionTopic):
    def __init__(
        self,
        topic: LatchedTopic,
        simulation: Simulation,
        choose: RegionChoice,
        frame: LocalFrame,
        *,
        stamped: bool = True,
    ) -> None:
        super().__init__(topic, simulation, ["elevation"], choose)
        self._frame, self._stamped = frame, stamped

    def _message(self, region: MapRegion) -> PointCloud2:
        origin = self._frame.origin
        points = region.points(self._live.layers["elevation"], origin.x, origin.y)
        return messages.point_cloud(self._frame.header(stamped=self._stamped), points)


class UnstampedLoadsTopic(MapTopic):
    def __init__(self, topic: LatchedTopic, simulation: Simulation, frame: LocalFrame) -> None:
        super().__init__(topic, simulation.settings.body_soil_rate)
        self._simulation, self._frame = simulation, frame

    def run(self) -> None:
        simulation = self._simulation
        version = simulation.stamp, simulation.edits
        self.topic.show(version, lambda: loads_cloud(simulation, self._frame, stamped=False))


def loads_cloud(simulation: Simulation, frame: LocalFrame, *, stamped: bool = True) -> PointCloud2:
    loads = (body.soil_points() for body in simulation.simulator.bodies.values())
    points = np.vstack([np.empty((0, 3)), *loads]) - frame.origin.position
    return messages.point_cloud(frame.header(stamped=stamped), points)


def site_maps(node: Node, simulation: Simulation, frame: LocalFrame) -> list[MapTopic]:
    limits = simulation.settings.maps

    def overview() -> MapRegion:
        return MapRegion.whole(simulation.simulator.terrain, min(limits.overview_cells, limits.max_cells))

    def whole() -> MapRegion:
        terrain = simulation.simulator.terrain
        return (
            overview()
            if math.prod(terrain.shape) > limits.max_cells
            else MapRegion.whole(terrain, limits.max_cells)
        )

    def for_rviz(name: str) -> LatchedTopic:
        return LatchedTopic(node, PointCloud2, name, repeats=True)

    return [
        GridTopic(LatchedTopic(node, GridMap, "~/terrain"), simulation, whole),
        CloudTopic(LatchedTopic(node, PointCloud2, "~/terrain_cloud"), simulation, overview, frame),
        # RViz drops a cloud if TF has not reached its stamp. Other readers need the stamp, and no repeats.
        CloudTopic(for_rviz("~/rviz_terrain_cloud"), simulation, overview, frame, stamped=False),
        UnstampedLoadsTopic(for_rviz("~/rviz_body_soil"), simulation, frame),
    ]
