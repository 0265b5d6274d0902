"""Define the parameters `maps.*`, and read them into settings."""

from dataclasses import dataclass
from typing import Any

from soilsim_ros.config.design import DESIGN_FILE
from soilsim_ros.config.parameter_types import Choices, Integer, section_values
from soilsim_ros.errors import ParameterError

GROUND_LAYERS = ("elevation", "loose_depth", "change")
DESIGN_LAYERS = ("design", "cut_fill")
SOIL_LAYERS = ("material", "compaction")  # the others are in metres

# A message takes four bytes a cell for each layer, and the node does not step while it sends one.
MAX_MAP_CELLS = 4096 * 4096

MAP_PARAMETERS = (
    Choices(
        "maps.layers", "To publish beside elevation.", [], choices=GROUND_LAYERS + DESIGN_LAYERS + SOIL_LAYERS
    ),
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
MAP_NAMES = {parameter.name for parameter in MAP_PARAMETERS}


@dataclass(frozen=True)
class MapSettings:
    layers: tuple[str, ...]
    max_cells: int
    overview_cells: int
    window_cells: int


def read_maps(given: dict[str, Any]) -> MapSettings:
    values = section_values(MAP_PARAMETERS, given)
    layers = tuple(dict.fromkeys(["elevation", *values.pop("layers")]))
    if DESIGN_FILE.name not in given and (needy := [name for name in layers if name in DESIGN_LAYERS]):
        raise ParameterError(f"maps.layers has {needy[0]}, which needs {DESIGN_FILE.name}")
    return MapSettings(layers, **values)
