"""Hold the ground being worked: its simulator, its cut and fill, and the terrain to reset to."""

from collections.abc import Callable

from soilsim_core import CutFill, Simulator, Terrain
from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.session.setup_checks import Source

_MAX_POUR_CELLS = 1_000_000  # cubic cells: nothing is stepped while a heap settles


class Site:
    def __init__(self, settings: Settings, advise: Callable[[str], object]) -> None:
        self.settings, self._advise = settings, advise
        self.cut_fill: CutFill | None = None
        self.starts = 0  # counts the simulators: a reset or a load brings a new one
        self.edits = 0  # counts the starts and the pours
        self._terrain = settings.terrain
        self._simulator: Simulator | None = None

    @property
    def has_started(self) -> bool:
        return self._simulator is not None

    @property
    def simulator(self) -> Simulator:
        if self._simulator is None:
            raise ValueError("no site has come yet")
        return self._simulator

    @property
    def source(self) -> Source:
        if self.simulator.terrain is not self._terrain:
            return "save"
        return "survey" if self.settings.survey else "level"

    def set_terrain(self, terrain: Terrain) -> None:
        """For `untouched`. The simulator stays as it is."""
        self._terrain = terrain

    def untouched(self) -> Simulator:
        """A new simulator, with no work done."""
        if self._terrain is None:
            raise ValueError("no site has come yet")
        settings = self.settings
        return Simulator(self._terrain, settings.soil, seed=settings.seed, gravity=settings.gravity)

    def start(self, simulator: Simulator) -> None:
        self._simulator, self.cut_fill = simulator, self._against_design(simulator)
        self.starts += 1
        self.edits += 1

    def pour(self, x: float, y: float, volume: float) -> None:
        most = _MAX_POUR_CELLS * self.simulator.terrain.cell_size**3
        if not 0 < volume <= most:
            raise ValueError(f"volume must be over 0 and at most {most:.4g} m3 at a time, not {volume}")
        self.simulator.pour((x, y), volume)
        self.edits += 1

    def _against_design(self, simulator: Simulator) -> CutFill | None:
        if not (design := self.settings.design):
            return None
        if self.cut_fill and simulator.terrain is self.simulator.terrain:
            self.cut_fill.switch_to(simulator)
            return self.cut_fill
        try:
            return design.against(simulator)
        except REFUSALS as error:
            self._advise(f"this site has no design, and so no cut and fill: {one_line(error)}")
            return None
