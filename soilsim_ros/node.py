"""The node `soilsim`: wires TF, timers and topics to a Simulation."""

from collections.abc import Callable

import numpy as np
from grid_map_msgs.msg import GridMap
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.timer import Timer
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from soilsim_ros import markers, messages, qos
from soilsim_ros.declaration import declare_settings
from soilsim_ros.process import parameter_files, run_node
from soilsim_ros.simulation import Simulation

_WARNING_SECONDS = 3.0


class SoilsimNode(Node):
    def __init__(self) -> None:
        super().__init__("soilsim")
        self._settings = declare_settings(self, parameter_files())
        self._simulation = Simulation(self._settings, warn=self._warn_throttled)
        self._obstacles: dict[str, str | None] = {}
        self._map_revision: int | None = None
        self._body_soil_is_stale = True
        self._drops_published = 0

        self._terrain = self.create_publisher(GridMap, "~/terrain", qos.LATCHED)
        self._markers = self.create_publisher(MarkerArray, "~/markers", qos.LATCHED)
        self._body_soil = self.create_publisher(PointCloud2, "~/body_soil", qos.LATCHED)
        self._state = self.create_publisher(State, "~/state", qos.LATCHED)
        self.create_subscription(TFMessage, "/tf", self._receive_tf, qos.TF)
        self.create_subscription(TFMessage, "/tf_static", self._receive_tf_static, qos.TF_STATIC)
        self.create_service(Trigger, "~/reset", self._reset)

        self._every(1 / self._settings.step_rate, self._step)
        self._every(1 / self._settings.body_soil_rate, self._publish_body_soil)
        self._map_timer = self._every(1 / self._settings.map_rate, self._publish_map)
        self._every(_WARNING_SECONDS, self._report_obstacles)
        self._publish_all()
        self._report_start()

    def _every(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """In wall time, so that results and warnings still come while a simulated clock stands."""
        return self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _receive_tf(self, message: TFMessage) -> None:
        self._simulation.receive(message.transforms, static=False)

    def _receive_tf_static(self, message: TFMessage) -> None:
        self._simulation.receive(message.transforms, static=True)

    def _step(self) -> None:
        if self._simulation.advance(self.get_clock().now().nanoseconds):
            self._body_soil_is_stale = True
            self._publish_state()
        elif self._simulation.dropped_poses != self._drops_published:
            self._publish_state()

    def _reset(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._simulation.reset()
        self._publish_all()
        response.success = True
        response.message = "The site is as it was at the start."
        return response

    def _publish_all(self) -> None:
        self._map_revision = None
        self._body_soil_is_stale = True
        self._publish_map()
        self._publish_body_soil()
        self._publish_state()

    def _publish_state(self) -> None:
        self._drops_published = self._simulation.dropped_poses
        self._state.publish(messages.state(self._header(), self._simulation))

    def _publish_body_soil(self) -> None:
        if not self._body_soil_is_stale:
            return
        self._body_soil_is_stale = False
        loads = (body.soil_points() for body in self._simulation.simulator.bodies.values())
        self._body_soil.publish(messages.point_cloud(self._header(), np.vstack([np.empty((0, 3)), *loads])))

    def _publish_map(self) -> None:
        simulator = self._simulation.simulator
        if simulator.revision == self._map_revision:
            return
        self._map_revision = simulator.revision
        heights = simulator.heights()
        self._terrain.publish(messages.grid_map(self._header(), simulator.terrain, {"elevation": heights}))
        solids = markers.site_solids(self._settings, heights)
        self._markers.publish(markers.serialized_markers(solids, self._simulation.stamp))
        # However long a large map took, TF now gets a whole period to catch up in.
        self._map_timer.reset()

    def _header(self) -> Header:
        return messages.header(self._settings.frame_id, self._simulation.stamp)

    def _report_start(self) -> None:
        settings = self._settings
        nx, ny = settings.terrain.shape
        self.get_logger().info(
            f"{nx} x {ny} cells of {settings.terrain.cell_size:g} m in '{settings.frame_id}'"
        )
        for name, body in settings.bodies.items():
            self.get_logger().info(f"{name} follows '{body.frame}'")
        if not settings.bodies:
            self.get_logger().warning("the parameter 'bodies' is empty, so nothing will dig")

    def _report_obstacles(self) -> None:
        now = self.get_clock().now().nanoseconds
        for name in self._settings.bodies:
            obstacle = self._simulation.timeline.obstacle(name, now)
            if obstacle and obstacle != self._obstacles.get(name):
                self.get_logger().warning(f"{name}: {obstacle}")
            self._obstacles[name] = obstacle

    def _warn_throttled(self, text: str) -> None:
        self.get_logger().warning(text, throttle_duration_sec=_WARNING_SECONDS)


def main() -> None:
    run_node(SoilsimNode, "Moves soil with the tools that it follows on TF.")
