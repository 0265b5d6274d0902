"""Answer `~/get_map`. A request that is refused raises ValueError."""

import math
from typing import Any

from soilsim_ros.config.maps import SOIL_LAYERS
from soilsim_ros.session.map_layers import Layers, layer_names, read_layers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.simulation import Simulation

# Cells times layers, at four bytes each.
MAX_VALUES = 2048 * 2048


def requested_map(simulation: Simulation, request: Any) -> tuple[MapRegion, Layers]:
    """For anything with the fields of a grid_map_msgs/GetGridMap request."""
    region, usual = _region(simulation, request), layer_names(simulation.site)
    known = usual + SOIL_LAYERS
    names = list(dict.fromkeys(request.layers or usual))
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"there is no layer '{unknown[0]}' (layers: {', '.join(known)})")
    nx, ny = region.shape
    if nx * ny * len(names) > MAX_VALUES:
        raise ValueError(
            f"{nx} by {ny} cells of {', '.join(names)} are {nx * ny * len(names):,} values, "
            f"and an answer holds at most {MAX_VALUES:,}: ask for a smaller part, or fewer layers"
        )
    return region, read_layers(simulation.site, region, names)


def _region(simulation: Simulation, request: Any) -> MapRegion:
    terrain = simulation.simulator.terrain
    length, width = request.length_x, request.length_y
    if not (0 <= length < math.inf and 0 <= width < math.inf):
        raise ValueError(f"length_x and length_y must be finite and not negative, not {length} and {width}")
    x, y = _position(simulation, request)
    region = MapRegion.of(
        terrain, terrain.window((x - length / 2, y - width / 2, x + length / 2, y + width / 2))
    )
    if not all(region.shape):
        left, bottom, right, top = terrain.bounds
        raise ValueError(
            f"{length:g} by {width:g} m around ({x:.2f}, {y:.2f}) is off the site, "
            f"which has x from {left:.2f} to {right:.2f} and y from {bottom:.2f} to {top:.2f}"
        )
    return region


def _position(simulation: Simulation, request: Any) -> tuple[float, float]:
    """In the site's frame, by the latest on TF."""
    site, x, y = simulation.settings.frame_id, request.position_x, request.position_y
    if not math.isfinite(x + y):
        raise ValueError(f"position_x and position_y must be finite, not {x} and {y}")
    try:
        x, y, _ = simulation.tf.tree.lookup(site, request.frame_id.removeprefix("/") or site, 0).apply(
            x, y, 0.0
        )
    except LookupError as error:
        raise ValueError(str(error)) from error
    return x, y
