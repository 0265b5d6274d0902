"""The node's topics. Each is published when what it shows has changed."""

import numpy as np
from grid_map_msgs.msg import GridMap
from rclpy.node import Node
from rclpy.publisher import Publisher
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from soilsim_core import Terrain
from soilsim_ros import messages, qos
from soilsim_ros.scene import Scene
from soilsim_ros.simulation import Simulation
from soilsim_ros.transform import Transform

# Up to this many metres from the origin, float32 steps by half a millimetre or less.
_NEAR = 8192.0
_NO_SHIFT = Transform()


class Outputs:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node = node
        self._simulation = simulation
        self._terrain = node.create_publisher(GridMap, "~/terrain", qos.LATCHED)
        self._scene = Scene(node, simulation)
        self._body_soil = node.create_publisher(PointCloud2, "~/body_soil", qos.LATCHED)
        self._state = node.create_publisher(State, "~/state", qos.LATCHED)
        self._tf_static: Publisher | None = None

        self._local_frame = f"{node.get_fully_qualified_name().lstrip('/')}/site"
        self._local_origin = _NO_SHIFT
        self._state_shows: tuple[int, int] | None = None
        self._map_shows: tuple[int, int] | None = None
        self._body_soil_is_stale = False

    def publish_all(self) -> None:
        self.publish_state()
        self.publish_map()
        self.publish_body_soil()

    def publish_state(self, *, stepped: bool = False) -> None:
        simulation = self._simulation
        shows = (simulation.edits, simulation.dropped_poses)
        if simulation.has_site and (stepped or shows != self._state_shows):
            self._state_shows = shows
            self._body_soil_is_stale = True
            self._state.publish(messages.state(self._header(), simulation))

    def publish_body_soil(self) -> None:
        if not self._body_soil_is_stale:
            return
        self._body_soil_is_stale = False
        origin = self._announce_origin()
        loads = (body.soil_points() for body in self._simulation.simulator.bodies.values())
        points = np.vstack([np.empty((0, 3)), *loads]) - origin.position
        header = self._header(None if origin == _NO_SHIFT else self._local_frame)
        self._body_soil.publish(messages.point_cloud(header, points))

    def publish_map(self) -> bool:
        """Tells whether there was anything new."""
        simulation = self._simulation
        if not simulation.has_site:
            return False
        simulator = simulation.simulator
        shows = (simulation.edits, simulator.revision)
        if shows == self._map_shows:
            return False
        self._map_shows = shows
        heights = simulator.heights()
        self._terrain.publish(messages.grid_map(self._header(), simulator.terrain, {"elevation": heights}))
        self._scene.publish_ground(self._announce_origin())
        return True

    def _announce_origin(self) -> Transform:
        """What float32 coordinates count from. One that is not frame_id's own gets a frame on /tf_static."""
        origin = _local_origin(self._simulation.simulator.terrain)
        if origin != self._local_origin:
            self._local_origin = origin
            link = (self._simulation.settings.frame_id, self._local_frame, origin)
            self._tf_static = self._tf_static or self._node.create_publisher(
                TFMessage, "/tf_static", qos.LATCHED
            )
            self._tf_static.publish(messages.tf([link], 0))
        return origin

    def _header(self, frame: str | None = None) -> Header:
        return messages.header(frame or self._simulation.settings.frame_id, self._simulation.stamp)


def _local_origin(terrain: Terrain) -> Transform:
    x, y = terrain.center
    return _NO_SHIFT if max(abs(x), abs(y)) < _NEAR else Transform(float(round(x)), float(round(y)))
