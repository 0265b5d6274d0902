"""Read a second surface, such as a design or the top of a stratum, onto a site's cells."""

from pathlib import Path
from typing import Any

import numpy as np

from ._sites.coordinates.crs import share_a_plane
from ._sites.options import checked_origin
from ._sites.relief import QUANTA
from ._support.arguments import instance
from ._support.files import AnyPath
from .terrain import Terrain


def load_design(path: AnyPath, site: Terrain, **options: Any) -> Terrain:
    """Read the surface to be built onto the site's cells, with holes where it says nothing.

    `options` are those of `Terrain.load`, but for `cell_size` and `bounds`. The file is in the survey's
    coordinates, unless `origin` gives its own coordinates of the simulator's (0, 0, 0).
    """
    instance("site", site, Terrain)
    own_origin = options.pop("origin", None)
    if (origin := site.origin if own_origin is None else checked_origin(own_origin)) is None:
        raise ValueError("a design's origin must be 3 numbers")
    bounds = np.add(site.bounds, origin[:2] * 2).tolist()
    design = Terrain.load(path, cell_size=site.cell_size, bounds=bounds, origin=origin, **options)
    if own_origin is None:
        _refuse_other_projection(design, site, Path(path).name)
    return Terrain._assemble(site._grid, design._relief, site.origin, site.crs)


def refuse_other_cells(surface: Terrain, site: Terrain, name: str) -> None:
    shifts = np.subtract((*surface.bounds, *surface.origin), (*site.bounds, *site.origin))
    if surface.shape != site.shape or np.abs(shifts).max() > site.cell_size / QUANTA:
        raise ValueError(
            f"{name}, {surface} with origin {surface.origin}, is not on the cells of the site, {site} with "
            f"origin {site.origin}: read it with load_design(path, site), or give it the site's origin and "
            "take its resampled(site.cell_size, site.bounds)"
        )
    _refuse_other_projection(surface, site, name)


def is_same_surface(a: Terrain, b: Terrain) -> bool:
    if a is b:
        return True
    if a._description() != b._description() or a._relief.is_flat != b._relief.is_flat:
        return False
    return a._relief.is_flat or np.array_equal(a._relief.levels, b._relief.levels)


def _refuse_other_projection(design: Terrain, site: Terrain, name: str) -> None:
    if site.crs and design.crs and not share_a_plane(site.crs, design.crs):
        raise ValueError(
            f"{name} and the site have different coordinate systems: "
            "reproject it, or give it a crs if its own is wrong"
        )
