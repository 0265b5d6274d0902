"""Start the site from the first usable survey message, whether that is live or recorded."""

from collections.abc import Callable, Iterable
from typing import Any

from soilsim_ros.config.site import Survey, summary
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.survey_messages import terrain_from_message


class SiteIntake:
    def __init__(
        self,
        simulation: Simulation,
        survey: Survey,
        topic: str,
        say: Callable[[str], object],
        *,
        is_live: bool,
    ) -> None:
        """`say` is told of the site when it has come."""
        self._simulation, self._survey, self._topic, self._say = simulation, survey, topic, say
        self._yet = " yet" if is_live else ""
        self.obstacle: str | None = None  # what was wrong with the last message tried, if anything

    def offer(self, messages: Iterable[Any], now: Callable[[], int]) -> list[Any]:
        """Try each in turn. Gives those that are worth another try, since TF cannot place them yet."""
        simulation, frame_id = self._simulation, self._simulation.settings.frame_id
        unplaced = []
        for message in messages:
            try:
                terrain = terrain_from_message(message, simulation.tf.tree, frame_id, self._survey)
                simulation.set_site(terrain, now())
            except LookupError as error:
                unplaced.append(message)
                self.obstacle = f"cannot place {self._topic}{self._yet}: {error}"
            except REFUSALS as error:
                self.obstacle = f"{self._topic} will not do: {one_line(error)}"
            else:
                self._say(f"{summary(terrain, frame_id)}, from {self._topic}")
                self.obstacle = None
                return []
        return unplaced
