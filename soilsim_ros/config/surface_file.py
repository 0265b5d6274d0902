"""Lay a surface from a file, a design or the top of a stratum, on whichever site the simulation has."""

from dataclasses import replace
from typing import Any

from soilsim_core import Terrain, load_design
from soilsim_ros.config.parameter_types import Parameter, Vector
from soilsim_ros.config.paths import resolve
from soilsim_ros.config.site import FILE_OPTIONS, require_size


def reading_options(section: str) -> tuple[Parameter, ...]:
    """The parameters that may go with `section.file`."""
    return (
        Vector(f"{section}.origin", "The file's coordinates of frame_id's origin.", axes="xyz"),
        *(replace(each, name=each.name.replace("terrain.", f"{section}.")) for each in FILE_OPTIONS),
    )


class SurfaceFile:
    """It reads the file at once, unless the site has yet to come. `options` are `load_design`'s."""

    def __init__(self, site: Terrain | None, file: str, **options: Any) -> None:
        self._path, self._options = resolve(file), options
        self._last: tuple[object, Terrain] | None = None
        require_size(self._path, options)
        if site:
            self.on(site)
        elif not self._path.is_file():
            raise FileNotFoundError(f"there is no file {self._path}")

    def on(self, site: Terrain) -> Terrain:
        """The file is read again only for a site with other cells, or in another place."""
        place = site.cell_size, site.bounds, site.origin, site.crs
        if self._last is None or self._last[0] != place:
            self._last = place, load_design(self._path, site, **self._options)
        return self._last[1]
