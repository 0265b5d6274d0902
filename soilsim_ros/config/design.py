"""Define the parameters `design.*`, and lay the design on whichever site the simulation has."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from soilsim_core import CutFill, Simulator, Terrain, load_design
from soilsim_core.design import DEFAULT_TOLERANCE
from soilsim_ros.config.parameter_types import Parameter, Real, Text, Vector, section_values
from soilsim_ros.config.paths import resolve
from soilsim_ros.config.site import FILE_OPTIONS, require_size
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
_DESIGN = (
    DESIGN_FILE,
    _TOLERANCE,
    Vector("design.origin", "The design's coordinates of frame_id's origin.", axes="xyz"),
    *(replace(each, name=each.name.replace("terrain.", "design.")) for each in FILE_OPTIONS),
)
DESIGN_NAMES = {parameter.name for parameter in _DESIGN}


class Design:
    """`options` are `load_design`'s."""

    def __init__(self, path: Path, options: dict[str, Any], tolerance: float) -> None:
        require_size(path, options)
        self._path, self._options, self._tolerance = path, options, tolerance
        self._last: tuple[object, Terrain] | None = None

    def on(self, site: Terrain) -> Terrain:
        """The file is read again only for a site with other cells, or in another place."""
        place = site.cell_size, site.bounds, site.origin, site.crs
        if self._last is None or self._last[0] != place:
            self._last = place, load_design(self._path, site, **self._options)
        return self._last[1]

    def against(self, simulator: Simulator) -> CutFill:
        return CutFill(simulator, self.on(simulator.terrain), self._tolerance)


def read_design(given: dict[str, Any], site: Terrain | None) -> Design | None:
    """It reads the file, unless the site has yet to come."""
    if not (named := design_parameters(given)):
        return None
    options = section_values(named, given)
    with blaming_parameter("design"):
        path = resolve(options.pop("file"))
        tolerance = options.pop("tolerance")
        design = Design(path, options, tolerance)
        if site:
            design.on(site)
        elif not path.is_file():
            raise FileNotFoundError(f"there is no file {path}")
    return design


def design_parameters(given: dict[str, Any]) -> tuple[Parameter, ...]:
    """None without a design."""
    if not any(each.name in given for each in _DESIGN):
        return ()
    return tuple(each for each in _DESIGN if each.name in given or each in (DESIGN_FILE, _TOLERANCE))
