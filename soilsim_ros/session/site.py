"""Hold the ground being worked: its simulator, its cut and fill, and the terrain to reset to."""

from collections.abc import Callable

import numpy as np

from soilsim_core import CutFill, Simulator, Stratum, Terrain
from soilsim_ros.config.parameters import Settings
from soilsim_ros.config.soil import soil_differences
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.session.setup_checks import Source

_MAX_POUR_CELLS = 1_000_000  # cubic cells: nothing is stepped while a heap settles


class Site:
    def __init__(self, settings: Settings, advise: Callable[[str], object]) -> None:
        self.settings, self._advise = settings, advise
        self.cut_fill: CutFill | None = None
        self.starts = 0  # counts the simulators: a reset or a load brings a new one
        self.edits = 0  # counts the starts and the pours
        self._terrain: Terrain | None = None
        self._strata: list[Stratum] = []
        self._simulator: Simulator | None = None
        if settings.terrain:
            self.set_terrain(settings.terrain)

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

    @property
    def soil_names(self) -> list[str]:
        """The top soil's, and then each stratum's. Those that only a save has are numbered."""
        strata = self.settings.strata
        names = ["top soil"]
        for index, stratum in enumerate(self.simulator.strata):
            is_named = index < len(strata) and strata[index].soil == stratum.soil
            names.append(strata[index].name if is_named else f"stratum {index + 1}")
        return names

    def unlike_parameters(self) -> list[str]:
        """What a loaded save has in place of their soils and gravity."""
        saved, settings = self.simulator, self.settings
        found = soil_differences(saved.soil, settings.soil, "soil")
        if saved.gravity != settings.gravity:
            found.append(f"gravity {saved.gravity:g}")
        if (count := len(saved.strata)) != len(settings.strata):
            return [*found, "1 stratum" if count == 1 else f"{count or 'no'} strata"]
        for index, (theirs, ours) in enumerate(zip(saved.strata, settings.strata, strict=True)):
            found += soil_differences(theirs.soil, ours.soil, ours.name)
            if theirs.depth is not None and theirs.depth != ours.depth:
                found.append(f"{ours.name}.depth {theirs.depth:g}")
            elif ours.depth != theirs.depth or (self._strata and _is_elsewhere(theirs, self._strata[index])):
                found.append(f"another surface for {ours.name}")
        return found

    def set_terrain(self, terrain: Terrain) -> None:
        """For `untouched`. The simulator stays as it is. It refuses one that a stratum's file misses."""
        self._strata = [stratum.under(terrain) for stratum in self.settings.strata]
        self._terrain = terrain

    def untouched(self) -> Simulator:
        """A new simulator, with no work done."""
        if self._terrain is None:
            raise ValueError("no site has come yet")
        settings = self.settings
        return Simulator(self._terrain, settings.soil, settings.seed, settings.gravity, strata=self._strata)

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


def _is_elsewhere(first: Stratum, second: Stratum) -> bool:
    if not (isinstance(first.surface, Terrain) and isinstance(second.surface, Terrain)):
        return False
    return not np.array_equal(first.surface.heights(), second.surface.heights(), equal_nan=True)
