"""Define the parameters `terrain.*`, and make the site that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from soilsim_core import Terrain
from soilsim_core.limits import MAX_CELL_SIZE, MAX_COORDINATE, MIN_CELL_SIZE
from soilsim_ros.config.parameter_types import (
    Bounds,
    Flag,
    Integers,
    Parameter,
    Real,
    Text,
    Topic,
    Vector,
    VectorOrWord,
    section_values,
)
from soilsim_ros.config.paths import resolve
from soilsim_ros.errors import ParameterError, blaming_parameter

# Of a site from a topic, which is gridded while the node runs. Any other has the core's own limit.
MAX_CELLS = 4096 * 4096

_FILE = Text("terrain.file", "A surveyed site: a raster, a heightmap, points, or a LandXML or DXF surface.")
_GRID_MAP = Topic("terrain.grid_map", "A GridMap topic, whose first message is the site.")
_POINT_CLOUD = Topic("terrain.point_cloud", "A PointCloud2 topic, whose first message is the site.")

_CELL_SIZE = Real(
    "terrain.cell_size", "The side of a grid cell.", low=MIN_CELL_SIZE, high=MAX_CELL_SIZE, unit="m"
)
_MAX_GAP = Real(
    "terrain.max_gap", "The longest distance to bridge between points.", low=0.0, high=1e6, unit="m"
)
_LEVEL = (
    Vector("terrain.size", "The site's extent. It is rounded to whole cells.", [20.0, 20.0], axes="xy"),
    Vector("terrain.center", "The middle of the site.", [0.0, 0.0], axes="xy"),
    replace(_CELL_SIZE, default=0.05),
)
# Each of a survey's parameters is the core's argument of that name. One with no default is optional.
_ANY_SURVEY = (
    _CELL_SIZE,
    Bounds("terrain.bounds", "The part to use, in the survey's coordinates."),
    VectorOrWord(
        "terrain.origin",
        "The survey's coordinates of frame_id's origin.",
        [0, 0, 0],
        axes="xyz",
        word="center",
    ),
    Flag("terrain.fill_holes", "Stretch ground over missing data.", False),
)
FILE_OPTIONS = (
    _MAX_GAP,
    Text("terrain.crs", "WKT or EPSG:n, in place of the file's own."),
    Text("terrain.unit", "Of the file's x, y and z."),
    Text("terrain.height_unit", "Of the file's z alone."),
    Real(
        "terrain.nodata",
        "One more value that means a hole.",
        low=-MAX_COORDINATE,
        high=MAX_COORDINATE,
        unit="raw",
    ),
    Vector("terrain.height_range", "The heights of a picture's shades.", axes=("black", "white")),
    Integers("terrain.classes", "The LAS classes that are ground."),
    Text("terrain.columns", "A letter for each column of text, such as PNEZD."),
    Text("terrain.decimal", "The decimal mark of text."),
    Vector("terrain.size", "The ground that a heightmap covers, if its file does not say.", axes="xy"),
    Text("terrain.surface", "The LandXML surface or DXF layer to read."),
)
_SOURCES: dict[str, tuple[Parameter, ...]] = {
    _FILE.name: (_FILE, *_ANY_SURVEY, *FILE_OPTIONS),
    _GRID_MAP.name: (_GRID_MAP, *_ANY_SURVEY, Text("terrain.layer", "The layer of heights.", "elevation")),
    _POINT_CLOUD.name: (_POINT_CLOUD, *_ANY_SURVEY, _MAX_GAP),
}
SITE_NAMES = {parameter.name for group in (_LEVEL, *_SOURCES.values()) for parameter in group}


@dataclass(frozen=True)
class Survey:
    """Where a site that is not level comes from: one of the first three."""

    file: str
    grid_map: str
    point_cloud: str
    layer: str
    options: dict[str, Any]  # for the core


def site_parameters(given: dict[str, Any]) -> list[Parameter]:
    """Those of the source that `given` chooses. Refuses one that belongs to another source."""
    chosen = [name for name in _SOURCES if name in given]
    if len(chosen) > 1:
        raise ParameterError(f"{' and '.join(chosen)} each give a site: keep one")
    group = _SOURCES[chosen[0]] if chosen else _LEVEL
    for name in sorted(given.keys() & SITE_NAMES - {parameter.name for parameter in group}):
        if chosen and any(parameter.name == name for parameter in _LEVEL):
            raise ParameterError(
                f"{name} is for level ground: leave it out with {chosen[0]}, "
                "which terrain.bounds crops and terrain.origin places"
            )
        owners = [source for source, others in _SOURCES.items() if any(p.name == name for p in others)]
        raise ParameterError(f"{name} is for a surveyed site from {' or '.join(owners)}")
    return [parameter for parameter in group if parameter.default is not None or parameter.name in given]


def read_site(given: dict[str, Any]) -> tuple[Terrain | None, Survey | None]:
    """The ground, unless it comes on a topic, and its source, unless it is level."""
    values = section_values(site_parameters(given), given)
    file, grid_map, cloud, layer = (
        values.pop(key, "") for key in ("file", "grid_map", "point_cloud", "layer")
    )
    survey = Survey(file, grid_map, cloud, layer, values)
    with blaming_parameter("terrain"):
        if grid_map or cloud:
            check_cell_count(values.get("bounds"), values.get("cell_size"))
            return None, survey
        if not file:
            return Terrain.flat(**values), None
        path = resolve(file)
        require_size(path, values)
        return Terrain.load(path, **values), survey


def require_size(path: Path, options: dict[str, Any]) -> None:
    """The node's cells are chosen for the tools, so they say nothing of the ground that a picture covers."""
    if path.suffix.lower() in (".png", ".bmp") and "size" not in options:
        # Without a cell size, the core refuses one that no world file places.
        Terrain.load(path, **{name: value for name, value in options.items() if name != "cell_size"})


def check_cell_count(bounds: Sequence[float] | None, cell_size: float | None) -> None:
    """For a site from a topic. Passes if either is not known yet."""
    if not (bounds and cell_size):
        return
    length, width = bounds[2] - bounds[0], bounds[3] - bounds[1]
    if (count := round(length / cell_size) * round(width / cell_size)) > MAX_CELLS:
        raise ValueError(
            f"{length:g} by {width:g} m at a cell_size of {cell_size:g} is {count:,} cells, "
            f"and the node takes at most {MAX_CELLS:,} from a topic: use larger cells, or smaller bounds"
        )


def summary(terrain: Terrain, frame_id: str) -> str:
    (nx, ny), (x, y) = terrain.shape, terrain.center
    text = f"{nx} x {ny} cells of {terrain.cell_size:g} m in '{frame_id}', around ({x:.1f}, {y:.1f})"
    origin = ", ".join(f"{each:.3f}" for each in terrain.origin)
    return f"{text}, with terrain.origin at [{origin}]" if any(terrain.origin) else text
