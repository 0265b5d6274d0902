"""Give a body its shape, from robot descriptions that may come late or change."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from soilsim_core.urdf import Description
from soilsim_ros.config.body import DescribedLink
from soilsim_ros.config.link_shapes import with_link_shapes
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.session.body_registry import BodyRegistry


class ShapeSource:
    def __init__(
        self, bodies: BodyRegistry, body: str, source: DescribedLink, resolve: Callable[[str], str]
    ) -> None:
        """`resolve` gives a topic's full name."""
        self._bodies, self._body, self._source = bodies, body, source
        # A node in a namespace may serve a robot in that namespace, or one at the root. The first wins.
        names = [source.topic] if source.topic[0] in "/~" else [source.topic, f"/{source.topic}"]
        self.names = {resolve(name): name for name in names}  # by topic
        self._topics = list(self.names)
        self._heard: dict[str, str] = {}

    def receive(self, topic: str, description: str) -> list[str]:
        """Gives the bodies with new shapes. A description that will not do raises ValueError, once."""
        if topic not in self._topics or self._heard.get(topic) == description:
            return []
        self._heard[topic] = description
        body, bodies = self._body, self._bodies
        try:
            parsed = Description.parse(description, self._source.package_paths)
            described = replace(bodies[body], shape=None, description=parsed)
            changed = bodies.update(with_link_shapes({**bodies, body: described}))
        except REFUSALS as error:
            outcome = "keeps its shape" if bodies[body].shape else "has no shape"
            cause = one_line(error).removeprefix(f"{body}: ")
            raise ValueError(f"{body} {outcome}, since {topic} will not do: {cause}") from error
        del self._topics[self._topics.index(topic) + 1 :]
        return changed

    @property
    def wanted(self) -> str:
        return f"description with link '{self._source.link}' on {' or '.join(self._topics)}"

    def hint(self, topics: Iterable[str]) -> str:
        """To follow `wanted`, if any of these topics looks like another description."""
        others = [topic for topic in topics if topic.endswith("description") and topic not in self._topics]
        return f": set {self._body}.topic to use {' or '.join(others)}" if others else ""
