"""Hold the recorded messages of the topic that brings the site, until one of them will do."""

from collections import deque
from collections.abc import Callable
from typing import Any

from soilsim_ros.config.site import Survey
from soilsim_ros.replay.bag import Entry
from soilsim_ros.replay.message_types import GRID_MAP, POINT_CLOUD
from soilsim_ros.replay.remapping import NameResolver
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.site_intake import SiteIntake
from soilsim_ros.tf.stamps import NEVER, SECOND

# Of a stream, a few messages wait for TF to reach them: those of the last two seconds.
_HELD = 8
_SPACING = SECOND // 4


class SiteSource:
    def __init__(
        self, simulation: Simulation, survey: Survey, names: NameResolver, say: Callable[[str], object]
    ) -> None:
        self._simulation = simulation
        self.topic = names.topic(survey.grid_map or survey.point_cloud)
        self.type = GRID_MAP if survey.grid_map else POINT_CLOUD
        self._intake = SiteIntake(simulation, survey, self.topic, say, is_live=False)
        self._waiting: deque[Any] = deque(maxlen=_HELD)
        self._last_held = NEVER

    @property
    def obstacle(self) -> str:
        """While there is no site."""
        return self._intake.obstacle or f"no message came on {self.topic}"

    def receive(self, entry: Entry) -> None:
        if self._simulation.has_site or (self._waiting and entry.time < self._last_held + _SPACING):
            return
        self._waiting.append(entry.decoded())
        self._last_held = entry.time

    def poll(self, now: int) -> None:
        if self._waiting:
            self._waiting = deque(self._intake.offer(self._waiting, lambda: now), maxlen=_HELD)
