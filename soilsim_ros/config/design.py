"""Load the surface to be built, and lay it on whichever site the simulation has."""

from pathlib import Path
from typing import Any

from soilsim_core import CutFill, Simulator, Terrain, load_design
from soilsim_ros.config.site import require_size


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
