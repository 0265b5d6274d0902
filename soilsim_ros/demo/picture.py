"""Draw the demo's pictures: terrain, machine, load and force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from soilsim_core import Soil
from soilsim_core.drawing import shading
from soilsim_core.drawing.body_shapes import load_surface
from soilsim_core.drawing.shading import Colour
from soilsim_core.drawing.strata_bands import banded
from soilsim_core.drawing.surface import Floats, grid_corners, grid_faces
from soilsim_core.machines.postures import link_poses
from soilsim_ros.demo.job import CLAY_DEPTH
from soilsim_ros.demo.renderer import View, render
from soilsim_ros.session.message_arrays import Elevation
from soilsim_ros.tf.transform import Transform

if TYPE_CHECKING:
    from soilsim_core.dynamics import Fleet

_OVERSAMPLING = 2
_EYE = (1.3, 0.58)  # azimuth and elevation
_SUN = (0.5, 0.95)
_MARGIN = 0.35  # metres around what is worth seeing
_ARROW_RADIUS = 0.05
_LEAST_SWELL = Soil.preset("loam").swell  # of the demo's soils

_BACKGROUND = np.array([0.93, 0.94, 0.95])
_INK = (40, 42, 48)


class Scene(NamedTuple):
    """One moment, in the site's frame. The site started level, at height 0."""

    ground: Elevation
    loose_depths: Floats
    materials: Floats
    compaction: Floats
    load: Floats  # points
    solids: list[tuple[Floats, Colour]]  # triangles
    arrow: Floats | None  # its tail and its tip
    caption: str


def scene_of(fleet: Fleet, caption: str) -> Scene:
    """With every second cell, which is all that a picture of a whole site shows."""
    sim, cells, solids = fleet.sim, (slice(None, None, 2),) * 2, []
    for machine in fleet.machines.values():
        root, poses = Transform.of(machine.pose), link_poses(machine.model.links, machine.positions)
        for link in machine.model.links:
            turn, shift = poses[link.name][:3, :3].T, poses[link.name][:3, 3]
            for visual in link.visuals:
                solids.append((root.apply_to_all(visual.triangles @ turn + shift), shading.paint_of(visual)))
    for body in sim.bodies.values():
        if len(load := body.soil_points()):
            solids.append((load_surface(load, sim.terrain.cell_size)[0], shading.LOOSE))
    ground = Elevation(sim.terrain.x[::2], sim.terrain.y[::2], sim.heights(cells), 2 * sim.terrain.cell_size)
    maps = sim.loose_depths(cells), sim.materials(cells), sim.compaction(cells)
    return Scene(ground, *maps, np.empty((0, 3)), solids, None, caption)


def draw(scenes: Sequence[Scene], size: tuple[int, int]) -> Iterator[Image.Image]:
    """A picture of each, all from one place that has the whole of the work in view."""
    subject = np.concatenate([_extremes(_triangles(scene)[0]) for scene in scenes])
    framed = subject[:, None] + _MARGIN * np.vstack([np.eye(3), -np.eye(3)])
    eye = View(*_EYE, framed, (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING))
    light = View(*_SUN, framed, (eye.size[0] * 2 // 3,) * 2)
    font = ImageFont.load_default(size[1] // 24)
    for scene in scenes:
        triangles, colours = _triangles(scene)
        pixels = render(triangles, colours, eye, light, _BACKGROUND)
        picture = Image.fromarray(np.rint(255 * pixels).astype(np.uint8)).reduce(_OVERSAMPLING)
        ImageDraw.Draw(picture).text((size[1] // 30,) * 2, scene.caption, _INK, font)
        yield picture


def _triangles(scene: Scene) -> tuple[Floats, Floats]:
    """With a colour for each."""
    ground, loose = scene.ground, scene.loose_depths
    in_cells = (loose - ground.heights) / ground.cell_size, loose / ground.cell_size
    soil = shading.soil_colours(
        *in_cells, scene.materials, shading.packing(scene.compaction, loose, _LEAST_SWELL)
    )
    faces = grid_faces(ground.heights, soil)
    grid, clay = grid_corners(ground.x, ground.y, ground.heights), np.full((*loose.shape, 1), -CLAY_DEPTH)
    faces, pieces, bands = banded(faces, grid, soil, scene.materials, clay, ground.cell_size)
    surface = np.concatenate([grid.reshape(-1, 3)[faces], pieces])
    shades = np.concatenate([soil.reshape(-1, 3)[faces], bands]).mean(axis=1)
    solids = list(scene.solids)
    if len(scene.load):
        solids.append((load_surface(scene.load, ground.cell_size)[0], shading.LOOSE))
    if scene.arrow is not None:
        solids.append((_arrow(*scene.arrow), shading.FORCE))
    colours = [shades, *(np.tile(c, (len(each), 1)) for each, c in solids)]
    return np.concatenate([surface, *(each for each, _ in solids)]), np.concatenate(colours)


def _extremes(triangles: Floats) -> Floats:
    """Of all but the untouched ground, the corners that lie furthest out in some direction."""
    corners = triangles[triangles[:, :, 2].any(axis=1)].reshape(-1, 3)
    directions = np.random.default_rng(0).normal(size=(3, 100))
    return np.asarray(corners[(corners @ directions).argmax(axis=0)])


def _arrow(tail: Floats, tip: Floats) -> Floats:
    span = tip - tail
    length = float(np.linalg.norm(span))
    _, _, (_, *across) = np.linalg.svd(span[None])
    angles = np.linspace(0, 2 * np.pi, 9)
    circle = _ARROW_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)]) @ across
    neck = max(1 - 6 * _ARROW_RADIUS / length, 0.0)
    outline = [(0.0, 0.0), (0.0, 1.0), (neck, 1.0), (neck, 2.5), (1.0, 0.0)]
    rings = np.array([tail + share * span + radius * circle for share, radius in outline])
    return np.asarray(rings.reshape(-1, 3)[grid_faces(rings[..., 2])])
