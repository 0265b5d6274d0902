"""The node's topics. Each is published for a new subscriber, and when what it shows has changed."""

import time

from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State

from soilsim_ros.node import messages
from soilsim_ros.node.body_topics import BodyTopics
from soilsim_ros.node.local_frame import LocalFrame
from soilsim_ros.node.map_topics import MapTopic, loads_cloud, site_maps
from soilsim_ros.node.pacing import Pace, Rota
from soilsim_ros.node.topic import Topic
from soilsim_ros.session.simulation import Simulation


class Outputs:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._frame = LocalFrame(node, simulation)
        self._state = Topic(node, State, "~/state")
        self._body_soil = Topic(node, PointCloud2, "~/body_soil")
        self._site_maps = site_maps(node, simulation, self._frame)
        self._bodies: dict[str, BodyTopics] = {}
        self._body_soil_pace = Pace(simulation.settings.body_soil_rate)
        self._rota = Rota(simulation.settings.step_rate)
        self._steps, self._starts = 0, simulation.starts
        self._follow_bodies()

    def advertise(self, body: str) -> None:
        """Before a body is added, so that a name that makes no topic is refused."""
        if body not in self._bodies:
            self._bodies[body] = BodyTopics(self._node, self._simulation, body, self._frame)

    def after_step(self, *, stepped: bool) -> None:
        """Just after a step is when slow work holds up the next one least."""
        self._steps += stepped
        if self._simulation.has_site:
            self._publish_quick_ones()
            if self._body_soil.poll() and (
                self._body_soil_pace.take_turn(time.monotonic()) or self._body_soil.owes_message
            ):
                self._publish_body_soil()
            self._rota.work(self._wanted_maps())

    def after_command(self) -> None:
        """At once, so that a caller who has the answer to a reset or a load finds nothing older latched."""
        self._follow_bodies()
        if self._simulation.has_site:
            self._publish_quick_ones()
        if self._simulation.starts != self._starts:
            self._starts = self._simulation.starts
            if self._body_soil.poll():
                self._publish_body_soil()
            for each in self._wanted_maps():
                each.do()

    @property
    def _moment(self) -> tuple[int, int]:
        return self._steps, self._simulation.edits

    def _follow_bodies(self) -> None:
        names = self._simulation.bodies.keys()
        for name in self._bodies.keys() - names:
            self._bodies.pop(name).close()
        for name in names:
            self.advertise(name)

    def _publish_quick_ones(self) -> None:
        simulation = self._simulation
        self._frame.follow_site()
        if self._state.poll():
            self._state.show((self._moment, simulation.dropped_poses), lambda: messages.state(simulation))
        for body in self._bodies.values():
            body.publish_wrench()

    def _publish_body_soil(self) -> None:
        self._body_soil.show(self._moment, lambda: loads_cloud(self._simulation, self._frame))

    def _wanted_maps(self) -> list[MapTopic]:
        of_bodies = (each for body in self._bodies.values() for each in body.maps)
        return [each for each in (*self._site_maps, *of_bodies) if each.topic.poll()]
