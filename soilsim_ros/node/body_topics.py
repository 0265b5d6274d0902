"""Publish the topics under `~/NAME/`, which last as long as that body."""

from contextlib import ExitStack, closing

from geometry_msgs.msg import WrenchStamped
from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from soilsim_core import Mesh
from soilsim_ros.node import step_messages
from soilsim_ros.node.latched_topic import LatchedTopic
from soilsim_ros.node.local_frame import LocalFrame
from soilsim_ros.node.map_topics import CloudTopic, GridTopic, MapTopic
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.wrenches import WrenchFeed


class BodyTopics:
    def __init__(self, node: Node, simulation: Simulation, body: str, frame: LocalFrame) -> None:
        self._simulation, self._body = simulation, body
        self._wrenches = WrenchFeed(simulation, body)
        self._place: tuple[float, ...] | None = None  # the last that it had: a reset takes it away
        self._shape: Mesh | None = None
        self._middle = [0.0, 0.0, 0.0]  # of that shape, which may be far from its frame's origin
        with ExitStack() as opened:
            self._wrench = opened.enter_context(
                closing(LatchedTopic(node, WrenchStamped, f"~/{body}/wrench"))
            )
            grid = opened.enter_context(closing(LatchedTopic(node, GridMap, f"~/{body}/terrain")))
            cloud = opened.enter_context(closing(LatchedTopic(node, PointCloud2, f"~/{body}/terrain_cloud")))
            self.close = opened.pop_all().close
        self.all = self._wrench, grid, cloud
        self.maps: list[MapTopic] = [
            GridTopic(grid, simulation, self._window),
            CloudTopic(cloud, simulation, self._window, frame),
        ]

    def publish_wrench(self) -> None:
        if self._wrench.listeners:
            wrench = self._wrenches.tick()
            self._wrench.show(wrench, lambda: step_messages.wrench(wrench))

    def _window(self) -> MapRegion | None:
        simulator = self._simulation.simulator
        if body := simulator.bodies.get(self._body):
            if body.shape is not self._shape:
                self._shape, corners = body.shape, body.shape.vertices
                self._middle = ((corners.min(axis=0) + corners.max(axis=0)) / 2).tolist()
            pose, mount = self._simulation.stepper.pose_of(body), self._simulation.stepper.mount_of(body)
            self._place = (pose @ mount if mount else pose).apply(*self._middle)
        if self._place is None:
            return None
        x, y, _ = self._place
        return MapRegion.around(simulator.terrain, x, y, self._simulation.settings.maps.window_cells)
