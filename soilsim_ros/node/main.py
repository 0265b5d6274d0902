"""Run the node `soilsim`: wire TF, timers, topics and services to a Simulation."""

import time
from collections.abc import Callable
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.timer import Timer

from soilsim_ros.config.site import summary
from soilsim_ros.node import messages, qos
from soilsim_ros.node.description_listener import DescriptionListener, log_shape
from soilsim_ros.node.machines.clock import OwnClock
from soilsim_ros.node.machines.topics import MachineTopics
from soilsim_ros.node.parameter_declaration import declare_settings
from soilsim_ros.node.process import parameter_files, run_node
from soilsim_ros.node.rviz.publisher import MarkerPublisher
from soilsim_ros.node.sensors.topics import SensorTopics
from soilsim_ros.node.services import Services
from soilsim_ros.node.site_listener import SiteListener
from soilsim_ros.node.tf_listener import TfListener
from soilsim_ros.node.topics import Topics
from soilsim_ros.node.warning_throttle import WarningThrottle
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.health import Health, tf_obstacle
from soilsim_ros.session.simulation import Simulation

_WARNING_SECONDS = 3.0
_DIAGNOSTICS_SECONDS = 1.0
_SITE_POLL_SECONDS = 0.25
_CLOCK_REPEAT_SECONDS = 0.2
_LEAST_TF_RATE = 50.0  # of reading, so that slow steps do not overflow its queue


class SoilsimNode(Node):
    def __init__(self) -> None:
        super().__init__("soilsim")
        self._settings = settings = declare_settings(self, parameter_files())
        throttle = WarningThrottle(self._warn)
        self._simulation = Simulation(settings, warn=throttle.warn, advise=self._warn)
        self._topics = Topics(self, self._simulation)
        self._machine_topics = MachineTopics(self, self._simulation)
        self._sensors = SensorTopics(self, self._simulation)
        self._own_clock = None
        if settings.clock.publish:
            self._own_clock = OwnClock(
                self, settings.clock, every=self._every, advance=self._advance, reset=self._reset
            )
            self._every(_CLOCK_REPEAT_SECONDS, self._own_clock.repeat)
        self._markers = MarkerPublisher(self, self._simulation, self._every)
        self._health = Health(self._simulation, time.monotonic())
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", qos.DIAGNOSTICS)
        self._descriptions: dict[str, DescriptionListener] = {}
        self._reported_obstacles: dict[str, str | None] = {}

        self._tf = TfListener(self, self._simulation.tf, self._now)
        self._listen_for_descriptions()
        self._site_listener = None
        if settings.survey and not settings.terrain:
            self._site_listener = SiteListener(self, self._simulation, settings.survey, self._now)
            self._every(_SITE_POLL_SECONDS, self._site_listener.poll)

        self._service_handlers = Services(
            self,
            self._simulation,
            Commands(self._simulation, self._now, partial(log_shape, self)),
            advertise=self._topics.advertise,
            before_command=self._take_input,
            after_command=self._after_command,
            warn=throttle.warn,
        )

        self._every(1 / settings.step_rate, self._step)
        if settings.step_rate < _LEAST_TF_RATE:
            self._every(1 / _LEAST_TF_RATE, self._tf.catch_up)
        if settings.sensors:
            self._every(_CLOCK_REPEAT_SECONDS, lambda: self._sensors.repeat(self._now()))
        self._every(_WARNING_SECONDS, self._report_obstacles)
        self._every(_WARNING_SECONDS, throttle.start_period)
        self._every(_DIAGNOSTICS_SECONDS, self._publish_diagnostics)
        self._report_start()

    def owes_answer(self) -> bool:
        return self._service_handlers.owes_answer

    def destroy_node(self) -> None:
        self._sensors.close()  # first, since their threads publish
        super().destroy_node()

    def _every(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """In wall time, so that results and warnings still come while a simulated clock stands."""
        return self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _after_command(self) -> None:
        self._listen_for_descriptions()
        self._topics.after_command()

    def _listen_for_descriptions(self) -> None:
        bodies = self._simulation.bodies
        for name in self._descriptions.keys() - bodies.keys():
            self._descriptions.pop(name).close()
        for name, body in bodies.items():
            if body.source and name not in self._descriptions:
                self._descriptions[name] = DescriptionListener(self, bodies, name, body.source)

    def _now(self) -> int:
        return self._own_clock.now if self._own_clock else int(self.get_clock().now().nanoseconds)

    def _reset(self) -> None:
        self._take_input()
        self._simulation.reset()
        self._after_command()

    def _step(self) -> None:
        self._advance()
        self._topics.after_step()

    def _take_input(self) -> None:
        """Before a service too, or a command that waits would reach the machines of a reset."""
        self._tf.catch_up()
        self._machine_topics.take_commands()

    def _advance(self) -> None:
        self._take_input()
        start, now = time.monotonic(), self._now()
        if self._simulation.advance(now):
            self._health.count_step(time.monotonic() - start)
        self._machine_topics.publish()
        self._sensors.publish(now, waits=bool(self._own_clock and not self._own_clock.is_paced))

    def _publish_diagnostics(self) -> None:
        now = self._now()
        reports = self._health.reports(now, time.monotonic(), self._obstacles()) + self._sensors.reports(now)
        self._diagnostics.publish(messages.diagnostics(self.get_fully_qualified_name(), now, reports))

    def _report_start(self) -> None:
        settings = self._settings
        if settings.terrain:
            self.get_logger().info(summary(settings.terrain, settings.frame_id))
        for name, body in settings.bodies.items():
            self.get_logger().info(f"{name} follows '{body.frame}'")
            log_shape(self, name, body)
        for name, machine in settings.machines.items():
            self.get_logger().info(f"{name} is driven: {machine.model!r}")
            for warning in machine.model.warnings:
                self._warn(f"{name}: {' '.join(warning.split())}")
        for name, sensor in settings.sensors.items():
            self.get_logger().info(
                f"{name} is on '{sensor.frame}', and publishes {self._sensors.topics_of(name)}"
            )
        if not (settings.bodies or settings.machines):
            self._warn("the parameter 'bodies' is empty, so nothing will dig until ~/add_body is called")

    def _report_obstacles(self) -> None:
        obstacles = self._obstacles() | self._sensors.obstacles(self._now()) | {"/tf": self._tf.obstacle()}
        for name, obstacle in obstacles.items():
            if obstacle and obstacle != self._reported_obstacles.get(name):
                self._warn(f"{name}: {obstacle}")
        self._reported_obstacles = obstacles

    def _obstacles(self) -> dict[str, str | None]:
        obstacles = {name: self._obstacle(name) for name in self._simulation.bodies}
        if self._site_listener:
            obstacles["terrain"] = self._site_listener.obstacle
        return obstacles

    def _obstacle(self, body: str) -> str | None:
        simulation = self._simulation
        if not simulation.bodies[body].shape:
            return self._descriptions[body].obstacle()
        return tf_obstacle(simulation, body, self._now()) if simulation.has_site else None

    def _warn(self, text: str) -> None:
        self.get_logger().warning(text)


def main() -> None:
    run_node(SoilsimNode, "Moves soil with tools on TF, and with driven machines.", SoilsimNode.owes_answer)
