"""Read the layers of a map, and keep a copy of them up to date with the digging."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from soilsim_core import Window
from soilsim_ros.config.maps import DESIGN_LAYERS, GROUND_LAYERS
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.site import Site

Layers = dict[str, NDArray[np.float32]]

# Reading in strips of about this many cells keeps the temporary arrays small.
_STRIP_CELLS = 2**16


def layer_names(site: Site) -> tuple[str, ...]:
    """Those in metres. Any site has SOIL_LAYERS too."""
    return GROUND_LAYERS + DESIGN_LAYERS if site.settings.design else GROUND_LAYERS


def read_layers(site: Site, region: MapRegion, names: Iterable[str]) -> Layers:
    # Stored as grid_map stores them, so that a message is a plain copy.
    layers = {name: np.empty(region.shape, np.float32, order="F")[::-1, ::-1] for name in names}
    width = max(_STRIP_CELLS // len(region.rows), 1) * region.columns.step
    for start in range(region.columns.start, region.columns.stop, width):
        _copy(site, (slice(0, region.rows.stop), slice(start, start + width)), region, layers)
    return layers


class LiveLayers:
    """Of one region at a time. While that stays the same, only the ground that has changed is read again."""

    def __init__(self, site: Site, names: Iterable[str]) -> None:
        self._site, self._names = site, tuple(names)
        self._source: tuple[int, MapRegion] | None = None
        self._revision = 0
        self.layers: Layers = {}  # a user may put equal arrays in their place, to have those kept up to date
        self.version = 0  # while it stays the same, so do the layers

    def catch_up(self, region: MapRegion) -> None:
        site, simulator = self._site, self._site.simulator
        if (site.starts, region) != self._source:
            self._source = site.starts, region
            self.layers = read_layers(site, region, self._names)
            self.version += 1
        else:
            for window in simulator.changes(self._revision):
                self.version += _copy(site, window, region, self.layers)
        self._revision = simulator.revision


def _copy(site: Site, window: Window, region: MapRegion, layers: Layers) -> bool:
    """Read a window of the site into a region's layers. Tells whether the two meet."""
    if not (overlap := region.overlap(window)):
        return False
    in_region, in_site = overlap
    heights = site.simulator.heights(in_site)
    for name, values in layers.items():
        values[in_region] = _layer(site, name, in_site, heights)
    return True


def _layer(
    site: Site, name: str, window: Window, heights: NDArray[np.float64]
) -> NDArray[np.float64] | float:
    simulator, cut_fill = site.simulator, site.cut_fill
    if name == "elevation":
        return heights
    if name == "loose_depth":
        return simulator.loose_depths(window)
    if name == "change":
        return heights - simulator.terrain.heights(window)
    if name == "material":
        return simulator.materials(window)
    if name == "compaction":
        return simulator.compaction(window)
    if not cut_fill:
        return np.nan
    return cut_fill.design.heights(window) if name == "design" else cut_fill.depths(window)
