"""Render a site in sunlight, with a ray for each pixel and another for its shadow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..gear import Gear
from ..rays import Prop, Surface
from ..simulator import Simulator
from . import shading
from .ground_paint import SoilMaps
from .scene import contents_of
from .surface import Floats

if TYPE_CHECKING:
    from ..dynamics import Fleet

_SUN_ASIDE, _SUN_ELEVATION = -0.8, 0.95  # radians from the azimuth of the eye, and from level
_SUNLIGHT, _SKYLIGHT = np.array([(0.62, 0.58, 0.50), (0.60, 0.61, 0.65)], np.float32)
_BACKGROUND = (0.93, 0.94, 0.95)
_RUBBER = (0.17, 0.17, 0.19)
_LIFT = 0.3  # cells from a surface to the start of its shadow's ray, so that it does not shade itself
_MARGIN = 0.03  # around what is worth seeing, as a share of the picture


class Shot(NamedTuple):
    """One moment of a site, which stays as it is while the site goes on."""

    sim: Simulator
    props: Sequence[Prop] = ()
    caption: str = ""
    ignore: Sequence[str] = ()  # bodies whose steel the props show
    maps: SoilMaps | None = None  # in place of the simulator's own

    @classmethod
    def of(cls, site: Simulator | Fleet, caption: str = "") -> Shot:
        sim, machines = contents_of(site)
        props = [prop for machine in machines.values() for prop in machine.props]
        drawn = {prop.name for prop in props}
        ignore = [
            machine.bodies[name].name
            for machine in machines.values()
            for name, mount in machine.model.mounts.items()
            if f"{machine.name}/{mount.link}" in drawn
        ]
        return cls(sim.copy(), props, caption, ignore)

    def subject(self) -> Floats:
        """Points that outline the bodies, the props and the worked ground; with none, the whole site."""
        terrain = self.sim.terrain
        solids = [(body.shape, body.pose) for body in self.sim.bodies.values()]
        solids += [(prop.shape, prop.pose) for prop in self.props]
        points = [shape.vertices @ pose.axes.T + pose.position for shape, pose in solids]
        if self.maps:
            grids = [(self.maps.x, self.maps.y, self.maps.heights, self.maps.survey)]
        else:
            grids = [
                (
                    terrain.x[window[0]],
                    terrain.y[window[1]],
                    self.sim.heights(window),
                    terrain.heights(window),
                )
                for window in self.sim.changes(0)
            ]
        for x, y, heights, survey in grids:
            i, j = np.nonzero(abs(heights - survey) > 0.1 * terrain.cell_size)
            points.append(np.column_stack([x[i], y[j], heights[i, j]]))
        if any(len(each) for each in points):
            return np.concatenate(points)
        rows, columns = (slice(None, None, count // 100 + 1) for count in terrain.shape)
        heights = terrain.heights((rows, columns))
        i, j = np.nonzero(~np.isnan(heights))
        return np.column_stack([terrain.x[rows][i], terrain.y[columns][j], heights[i, j]])


class View:
    """A parallel projection that fits some points into `size` pixels, as seen from those angles."""

    def __init__(
        self, points: Floats, size: tuple[int, int], azimuth: float = 1.3, elevation: float = 0.58
    ) -> None:
        right = np.array([-math.sin(azimuth), math.cos(azimuth), 0.0])
        self.way, self.sunward = -_towards(azimuth, elevation), _towards(azimuth + _SUN_ASIDE, _SUN_ELEVATION)
        axes, self.size = np.array([right, np.cross(self.way, right), self.way]), size
        seen = points @ axes.T
        low, high = seen.min(axis=0), seen.max(axis=0)
        pixel = max(((high - low)[:2] / size).max() * (1 + 2 * _MARGIN), 1e-6)
        # So far back that the lowest pixel starts over all the ground that the picture can show.
        back = low[2] - 100 * pixel * max(size)
        self._middle = np.append((low + high)[:2] / 2, back) @ axes
        self._right, self._down = axes[:2] * pixel

    def origins(self, samples: int) -> Floats:
        """Of `samples` by `samples` rays for each pixel, row by row from the top."""
        across, down = ((np.arange(count * samples) + 0.5) / samples - count / 2 for count in self.size)
        rows = self._middle + down[:, None] * self._down
        return np.reshape(rows[:, None] + across[:, None] * self._right, (-1, 3))


def render(shot: Shot, view: View, samples: int = 1) -> NDArray[np.uint8]:
    """(height, width, 3). More `samples` along each side of a pixel give smoother edges."""
    sim, origins = shot.sim, view.origins(samples)
    # Those of one link may differ in colour, so each needs a name of its own.
    props = [prop._replace(name=f"prop {number}") for number, prop in enumerate(shot.props)]
    hits = sim.hits(origins, view.way, props=props, ignore=shot.ignore)
    (seen,) = hits.surfaces.nonzero()
    points = origins.take(seen, axis=0) + hits.distances.take(seen)[:, None] * view.way
    normals, surfaces = hits.normals.take(seen, axis=0), hits.surfaces.take(seen)

    paints = [_RUBBER if isinstance(body.shape, Gear) else shading.STEEL for body in sim.bodies.values()]
    paints += [prop.color or shading.PAINT for prop in shot.props]
    owners = np.where(surfaces == Surface.LOAD, -1, hits.owners.take(seen))
    colours = np.array([*paints, shading.LOOSE], np.float32).take(owners, axis=0)
    if len(ground := np.flatnonzero(surfaces == Surface.GROUND)):
        on_ground = partial(np.take, indices=ground, axis=0)
        maps = shot.maps or SoilMaps.around(sim, on_ground(points))
        colours[ground] = maps.colours_at(on_ground(points), on_ground(normals))

    lifted = points + normals * (_LIFT * sim.terrain.cell_size)
    is_sunlit = np.isinf(sim.raycast(lifted, view.sunward, props=props, ignore=shot.ignore))
    sun = (np.einsum("ni,i->n", normals, view.sunward).clip(0.0) * is_sunlit).astype(np.float32)
    sky = (0.7 + 0.3 * normals[:, 2]).astype(np.float32)
    picture = np.full((len(origins), 3), _BACKGROUND, np.float32)
    picture[seen] = np.minimum(colours * (sun[:, None] * _SUNLIGHT + sky[:, None] * _SKYLIGHT), 1.0)
    width, height = view.size
    blocks = picture.reshape(height, samples, width, samples, 3)
    total = sum(blocks[:, row, :, column] for row in range(samples) for column in range(samples))
    return np.asarray(np.rint(total * (255 / samples**2)), np.uint8)


def _towards(azimuth: float, elevation: float) -> Floats:
    level = math.cos(elevation)
    return np.array([level * math.cos(azimuth), level * math.sin(azimuth), math.sin(elevation)])
