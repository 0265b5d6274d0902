"""Notice a set-up that runs, but is unlikely to be what was meant."""

import math
from typing import Literal

import numpy as np

from soilsim_core import Mesh, Terrain
from soilsim_core.gear import Gear
from soilsim_ros.session.map_regions import MapRegion

Source = Literal["level", "survey", "save"]

_CELLS_WANTED = 20  # across a tool
_CELLS_TOO_FEW = 10
_CELLS_IN_A_RUT = 2  # across it
_CELLS_SAMPLED = 2**20
_FAR = 50.0  # metres beside or above the site
_DEEP = 5.0  # metres under the ground as it was at the start


def on_size(shape: Mesh, terrain: Terrain) -> str | None:
    if isinstance(shape, Gear):
        most = shape.width / _CELLS_IN_A_RUT
        remark = f"is {shape.width:g} m wide, and leaves a ragged rut in cells of {terrain.cell_size:g} m"
        return f"{remark}: set terrain.cell_size to {most:g} or less" if terrain.cell_size > most else None
    size = float(np.ptp(shape.vertices, axis=0).max())
    if size >= _CELLS_TOO_FEW * terrain.cell_size:
        return None
    return (
        f"is {size:.2f} m across, or {size / terrain.cell_size:.1f} cells of {terrain.cell_size:g} m, "
        f"and needs about {_CELLS_WANTED} to dig well: set terrain.cell_size to {size / _CELLS_WANTED:.1g}"
    )


def on_place(position: tuple[float, ...], terrain: Terrain, source: Source) -> str | None:
    """For a body that appears at `position`."""
    x, y, z = position
    left, bottom, right, top = terrain.bounds
    near_x, near_y = min(max(x, left), right), min(max(y, bottom), top)
    ground = _ground_near(near_x, near_y, terrain)
    if (distance := math.hypot(x - near_x, y - near_y)) > _FAR:
        fault = f"{distance:,.0f} m off the site"
        near_x, near_y = terrain.center
        ground = _ground_near(near_x, near_y, terrain)
    elif z - ground < -_DEEP or z - ground > _FAR:
        fault = f"{abs(z - ground):,.0f} m {'above' if z > ground else 'under'} the ground"
        near_x, near_y = x, y
    else:
        return None
    found = f"appears at ({x:.1f}, {y:.1f}, {z:.1f}), {fault}"
    if source == "save":
        return f"{found}: check that frame_id is the frame that this simulation was saved in"
    if source == "level":
        return f"{found}, which is level at z = 0: check frame_id, terrain.center and terrain.size"
    origin = np.add(terrain.origin, (near_x - x, near_y - y, ground - z))
    return (
        f"{found}: set terrain.origin to the survey's coordinates of frame_id's origin. "
        f"[{', '.join(f'{each:.1f}' for each in origin)}] puts this body on the ground, "
        "and center puts the middle of the site at (0, 0, 0)"
    )


def _ground_near(x: float, y: float, terrain: Terrain) -> float:
    """The height of the cell at a point of the site, or a typical one if that is a hole."""
    i, j = int(np.abs(terrain.x - x).argmin()), int(np.abs(terrain.y - y).argmin())
    height = float(terrain.heights((slice(i, i + 1), slice(j, j + 1)))[0, 0])
    if not math.isnan(height):
        return height
    sample = terrain.heights(MapRegion.whole(terrain, _CELLS_SAMPLED).window)
    return math.nan if np.isnan(sample).all() else float(np.nanmedian(sample))
