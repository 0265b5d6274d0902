"""Takes the site from the first usable message on a recorded topic."""

from collections import deque
from collections.abc import Callable
from typing import Any

from soilsim_ros.config.site import Survey, summary
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.replay.bag import Entry
from soilsim_ros.replay.message_types import GRID_MAP, POINT_CLOUD
from soilsim_ros.replay.remapping import NameResolver
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.survey_messages import terrain_from_message
from soilsim_ros.tf.stamps import NEVER, SECOND

# Of a stream, a few messages wait for TF to reach them: those of the last two seconds.
_HELD = 8
_SPACING = SECOND // 4


class SiteSource:
    def __init__(
        self, simulation: Simulation, survey: Survey, names: NameResolver, say: Callable[[str], object]
    ) -> None:
        self._simulation, self._survey, self._say = simulation, survey, say
        self.topic = names.topic(survey.grid_map or survey.point_cloud)
        self.type = GRID_MAP if survey.grid_map else POINT_CLOUD
        self.obstacle = f"no message came on {self.topic}"  # while there is no site
        self._waiting: deque[Any] = deque(maxlen=_HELD)
        self._last_held = NEVER

    def receive(self, entry: Entry) -> None:
        if self._simulation.has_site or (self._waiting and entry.time < self._last_held + _SPACING):
            return
        self._waiting.append(entry.decoded())
        self._last_held = entry.time

    def poll(self, now: int) -> None:
        simulation, frame_id = self._simulation, self._simulation.settings.frame_id
        for _ in range(len(self._waiting)):
            message = self._waiting.popleft()
            try:
                terrain = terrain_from_message(message, simulation.tree, frame_id, self._survey)
                simulation.set_site(terrain, now)
            except LookupError as error:
                self._waiting.append(message)
                self.obstacle = f"cannot place {self.topic}: {error}"
            except REFUSALS as error:
                self.obstacle = f"{self.topic} will not do: {one_line(error)}"
            else:
                self._say(f"{summary(terrain, frame_id)}, from {self.topic}")
                self._waiting.clear()
                return
