"""Define the parameters `design.*`, and hold a simulation against the design."""

from dataclasses import dataclass
from typing import Any

from soilsim_core import CutFill, Simulator, Terrain
from soilsim_core.design import DEFAULT_TOLERANCE
from soilsim_ros.config.parameter_types import Parameter, Real, Text, section_values
from soilsim_ros.config.surface_file import SurfaceFile, reading_options
from soilsim_ros.errors import blaming_parameter

DESIGN_FILE = Text("design.file", "The surface to be built, in any format that terrain.file takes.")
_TOLERANCE = Real(
    "design.tolerance",
    "How far above or below the design the ground counts as finished.",
    DEFAULT_TOLERANCE,
    low=0.0,
    high=100.0,
    unit="m",
)
_DESIGN = (DESIGN_FILE, _TOLERANCE, *reading_options("design"))
DESIGN_NAMES = {parameter.name for parameter in _DESIGN}


@dataclass(frozen=True)
class Design:
    surface: SurfaceFile
    tolerance: float

    def against(self, simulator: Simulator) -> CutFill:
        return CutFill(simulator, self.surface.on(simulator.terrain), self.tolerance)


def read_design(given: dict[str, Any], site: Terrain | None) -> Design | None:
    """It reads the file, unless the site has yet to come."""
    if not (named := design_parameters(given)):
        return None
    options = section_values(named, given)
    tolerance = options.pop("tolerance")
    with blaming_parameter("design"):
        return Design(SurfaceFile(site, **options), tolerance)


def design_parameters(given: dict[str, Any]) -> tuple[Parameter, ...]:
    """None without a design."""
    if not any(each.name in given for each in _DESIGN):
        return ()
    return tuple(each for each in _DESIGN if each.name in given or each in (DESIGN_FILE, _TOLERANCE))
