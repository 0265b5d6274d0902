"""Publish the node's topics: each for a new subscriber, and when what it shows has changed."""

import time
from collections.abc import Iterator
from itertools import cycle, islice

from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State

from soilsim_ros.node import step_messages
from soilsim_ros.node.body_topics import BodyTopics
from soilsim_ros.node.latched_topic import LatchedTopic
from soilsim_ros.node.local_frame import LocalFrame
from soilsim_ros.node.map_topics import MapTopic, loads_cloud, site_maps
from soilsim_ros.node.scheduling import RateLimit, Scheduler
from soilsim_ros.session.simulation import Simulation

# Asking all the topics of a hundred bodies for their subscribers would take a tenth of each tick.
_BODIES_POLLED_AT_ONCE = 10


class Topics:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._frame = LocalFrame(node, simulation.site, simulation.stepper)
        self._state = LatchedTopic(node, State, "~/state")
        self._body_soil = LatchedTopic(node, PointCloud2, "~/body_soil")
        self._site_maps = site_maps(node, simulation, self._frame)
        self._bodies: dict[str, BodyTopics] = {}
        self._body_soil_limit = RateLimit(simulation.settings.body_soil_rate)
        self._scheduler = Scheduler(simulation.settings.step_rate)
        self._starts = simulation.site.starts
        self._follow_bodies()

    def advertise(self, body: str) -> None:
        """Before a body is added, so that a name that makes no topic is refused."""
        if body not in self._bodies:
            self._bodies[body] = BodyTopics(self._node, self._simulation, body, self._frame)

    def after_step(self) -> None:
        """Just after a step is when slow work holds up the next one least."""
        if self._simulation.has_site:
            self._poll(min(len(self._bodies), _BODIES_POLLED_AT_ONCE))
            self._publish_every_step()
            if self._body_soil.listeners and (
                self._body_soil_limit.take_turn(time.monotonic()) or self._body_soil.owes_message
            ):
                self._publish_body_soil()
            self._scheduler.run_due(self._wanted_maps())

    def after_command(self) -> None:
        """At once, so that a caller who has the answer to a reset or a load finds nothing older latched."""
        self._follow_bodies()
        if self._simulation.has_site:
            self._poll(len(self._bodies))
            self._publish_every_step()
        if self._simulation.site.starts != self._starts:
            self._starts = self._simulation.site.starts
            if self._body_soil.listeners:
                self._publish_body_soil()
            for each in self._wanted_maps():
                each.run()

    def _follow_bodies(self) -> None:
        names = self._simulation.bodies.keys()
        for name in self._bodies.keys() - names:
            self._bodies.pop(name).close()
        for name in names:
            self.advertise(name)
        self._turns: Iterator[BodyTopics] = cycle(list(self._bodies.values()))

    def _poll(self, bodies: int) -> None:
        """The site's topics, and those of so many bodies, which take turns."""
        of_bodies = (topic for body in islice(self._turns, bodies) for topic in body.all)
        for topic in (self._state, self._body_soil, *(each.topic for each in self._site_maps), *of_bodies):
            topic.poll()

    def _publish_every_step(self) -> None:
        simulation = self._simulation
        self._frame.follow_site()
        content = simulation.version, simulation.tf.dropped_poses
        self._state.show(content, lambda: step_messages.state(simulation))
        for body in self._bodies.values():
            body.publish_wrench()

    def _publish_body_soil(self) -> None:
        self._body_soil.show(self._simulation.version, lambda: loads_cloud(self._simulation, self._frame))

    def _wanted_maps(self) -> list[MapTopic]:
        of_bodies = (each for body in self._bodies.values() for each in body.maps)
        return [each for each in (*self._site_maps, *of_bodies) if each.topic.listeners]
