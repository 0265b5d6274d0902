"""Publish `~/markers`: the site and the bodies, for RViz."""

import time
from collections.abc import Callable
from itertools import cycle

from rclpy.event_handler import PublisherEventCallbacks, QoSPublisherMatchedInfo
from rclpy.node import Node
from rclpy.timer import Timer
from visualization_msgs.msg import MarkerArray

from soilsim_ros.node import qos
from soilsim_ros.node.rviz import serialization
from soilsim_ros.node.rviz.markers import BodyMarkers, GroundMarkers
from soilsim_ros.node.rviz.resend_queue import ResendQueue
from soilsim_ros.node.scheduling import RateLimit
from soilsim_ros.session.simulation import Simulation

# RViz takes one message for each frame that it draws, and by default draws 30 a second.
_MESSAGES_PER_SECOND = 15
_DRAWING_SECONDS = 0.002  # at a time, after which the steps get their turn


class MarkerPublisher:
    """Draws the ground and publishes by turns, while anyone subscribes."""

    def __init__(
        self, node: Node, simulation: Simulation, every: Callable[[float, Callable[[], None]], Timer]
    ) -> None:
        self._simulation = simulation
        self._ground: GroundMarkers | None = None
        self._bodies = BodyMarkers(simulation.site, simulation.bodies, simulation.machines)
        self._queue = ResendQueue()
        self._looks = RateLimit(simulation.settings.map_rate)
        self._turns = cycle([self._draw_ground, self._publish])
        self._timer = every(1 / (2 * _MESSAGES_PER_SECOND), self._take_turn)
        self._timer.cancel()
        events = PublisherEventCallbacks(matched=self._count_viewers, use_default_callbacks=False)
        self._publisher = node.create_publisher(MarkerArray, "~/markers", qos.LATCHED, event_callbacks=events)

    def _count_viewers(self, viewers: QoSPublisherMatchedInfo) -> None:
        if not viewers.current_count:
            self._timer.cancel()
            self._ground = None  # it would be out of date for the next viewer
            self._queue.show({})
        elif viewers.total_count_change:
            self._queue.start_over()
            self._timer.reset()

    def _take_turn(self) -> None:
        if self._simulation.has_site:
            next(self._turns)()

    def _draw_ground(self) -> None:
        start, settings, simulator = time.monotonic(), self._simulation.settings, self._simulation.simulator
        ground = self._ground = self._ground or GroundMarkers(settings.frame_id, simulator)
        if self._looks.take_turn(start):
            ground.look(simulator)
        while not ground.is_up_to_date:
            ground.draw_next()
            if time.monotonic() > start + _DRAWING_SECONDS:
                break

    def _publish(self) -> None:
        ground = self._ground.picture if self._ground else {}
        self._queue.show(ground | self._bodies.picture(_DRAWING_SECONDS))
        if message := self._queue.take_message(time.monotonic()):
            self._publisher.publish(serialization.array(message, self._simulation.stamp))
