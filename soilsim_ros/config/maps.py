"""Define the parameters `maps.*` and `design.*`, and read them into settings."""

from dataclasses import dataclass, replace
from typing import Any

from soilsim_core import Terrain
from soilsim_core.design import DEFAULT_TOLERANCE
from soilsim_ros.config.design import Design
from soilsim_ros.config.parameter_types import Choices, Integer, Parameter, Real, Text, Vector
from soilsim_ros.config.paths import resolve
from soilsim_ros.config.site import FILE_OPTIONS
from soilsim_ros.errors import ParameterError, blaming_parameter

GROUND_LAYERS = ("elevation", "loose_depth", "change")
DESIGN_LAYERS = ("design", "cut_fill")

# A message takes four bytes a cell for each layer, and the node does not step while it sends one.
MAX_MAP_CELLS = 4096 * 4096

_MAPS = (
    Choices("maps.layers", "To publish beside elevation.", [], choices=GROUND_LAYERS + DESIGN_LAYERS),
    Integer(
        "maps.max_cells", "A site up to this size is published whole.", 2048 * 2048, low=1, high=MAX_MAP_CELLS
    ),
    Integer(
        "maps.overview_cells",
        "A larger site, and ~/terrain_cloud, is thinned to this many cells.",
        512 * 512,
        low=1,
        high=MAX_MAP_CELLS,
    ),
    Integer("maps.window_cells", "The side of the map around each body.", 256, low=1, high=4096),
)
_FILE = Text("design.file", "The surface to be built, in any format that terrain.file takes.")
_TOLERANCE = Real(
    "design.tolerance",
    "How far above or below the design the ground counts as finished.",
    DEFAULT_TOLERANCE,
    low=0.0,
    high=100.0,
    unit="m",
)
_DESIGN = (
    _FILE,
    _TOLERANCE,
    Vector("design.origin", "The design's coordinates of frame_id's origin.", axes="xyz"),
    *(replace(each, name=each.name.replace("terrain.", "design.")) for each in FILE_OPTIONS),
)
MAP_NAMES = {parameter.name for parameter in (*_MAPS, *_DESIGN)}


@dataclass(frozen=True)
class MapSettings:
    layers: tuple[str, ...]
    max_cells: int
    overview_cells: int
    window_cells: int


def map_parameters(given: dict[str, Any]) -> list[Parameter]:
    return [*_MAPS, *_design_parameters(given)]


def read_maps(given: dict[str, Any]) -> MapSettings:
    values = _values(_MAPS, given)
    layers = tuple(dict.fromkeys(["elevation", *values.pop("layers")]))
    if _FILE.name not in given and (needy := [name for name in layers if name in DESIGN_LAYERS]):
        raise ParameterError(f"maps.layers has {needy[0]}, which needs {_FILE.name}")
    return MapSettings(layers, **values)


def read_design(given: dict[str, Any], site: Terrain | None) -> Design | None:
    """It reads the file, unless the site has yet to come."""
    if not (named := _design_parameters(given)):
        return None
    options = _values(named, given)
    with blaming_parameter("design"):
        path = resolve(options.pop("file"))
        tolerance = options.pop("tolerance")
        design = Design(path, options, tolerance)
        if site:
            design.on(site)
        elif not path.is_file():
            raise FileNotFoundError(f"there is no file {path}")
    return design


def _design_parameters(given: dict[str, Any]) -> tuple[Parameter, ...]:
    """None without a design."""
    if not any(each.name in given for each in _DESIGN):
        return ()
    return tuple(each for each in _DESIGN if each.name in given or each in (_FILE, _TOLERANCE))


def _values(parameters: tuple[Parameter, ...], given: dict[str, Any]) -> dict[str, Any]:
    return {each.name.partition(".")[2]: each.read(given) for each in parameters}
