"""Gives a body its shape, from robot descriptions that may come late or change."""

from collections.abc import Callable, Iterable

from soilsim_ros.body_parameters import DescribedLink
from soilsim_ros.parameter_types import REFUSALS, one_line
from soilsim_ros.simulation import Simulation


class ShapeSource:
    def __init__(
        self, simulation: Simulation, body: str, source: DescribedLink, resolve: Callable[[str], str]
    ) -> None:
        """`resolve` gives a topic's full name."""
        self._simulation, self._body, self._source = simulation, body, source
        # A node in a namespace may serve a robot in that namespace, or one at the root. The first wins.
        names = [source.topic] if source.topic[0] in "/~" else [source.topic, f"/{source.topic}"]
        self.names = {resolve(name): name for name in names}  # by topic
        self._topics = list(self.names)
        self._heard: dict[str, str] = {}

    def receive(self, topic: str, description: str) -> bool:
        """Tells whether the body has a new shape. A description that will not do raises ValueError, once."""
        if topic not in self._topics or self._heard.get(topic) == description:
            return False
        self._heard[topic] = description
        body = self._body
        try:
            is_new = self._simulation.set_shape(body, self._source.shape_in(description))
        except REFUSALS as error:
            outcome = "keeps its shape" if self._simulation.bodies[body].shape else "has no shape"
            raise ValueError(f"{body} {outcome}, since {topic} will not do: {one_line(error)}") from error
        del self._topics[self._topics.index(topic) + 1 :]
        return is_new

    @property
    def wanted(self) -> str:
        return f"description with link '{self._source.link}' on {' or '.join(self._topics)}"

    def hint(self, topics: Iterable[str]) -> str:
        """To follow `wanted`, if any of these topics looks like another description."""
        others = [topic for topic in topics if topic.endswith("description") and topic not in self._topics]
        return f": set {self._body}.topic to use {' or '.join(others)}" if others else ""
