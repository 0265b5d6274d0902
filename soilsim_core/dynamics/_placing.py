"""Stand a machine on the ground."""

import math
from functools import lru_cache

import numpy as np

from ..gear import Track
from ..machines import MachineModel
from ..machines.parts import Floats
from ..machines.postures import link_poses
from ..simulator import Simulator

_POINTS_ALONG = 17  # a track's sole


def standing_pose(sim: Simulator, model: MachineModel, x: float, y: float, heading: float) -> Floats:
    """Of the root link: tilted with the ground, and with its wheels or tracks just touching it."""
    pose, cos, sin = np.eye(4), math.cos(heading), math.sin(heading)
    pose[:2, :2], pose[:2, 3] = [[cos, -sin], [sin, cos]], (x, y)
    soles = _soles(model)
    if model.gear:
        around = soles @ pose[:3, :3].T
        plane = np.insert(around[:, :2], 2, 1.0, axis=1)
        rise_x, rise_y, _ = np.linalg.lstsq(plane, _heights(sim, around[:, :2] + (x, y)), rcond=None)[0]
        up, ahead = np.array([-rise_x, -rise_y, 1.0]), np.array([cos, sin, rise_x * cos + rise_y * sin])
        axes = np.column_stack([ahead, np.cross(up, ahead), up])
        pose[:3, :3] = axes / np.linalg.norm(axes, axis=0)
    placed = soles @ pose[:3, :3].T + pose[:3, 3]
    pose[2, 3] = (_heights(sim, placed[:, :2]) - placed[:, 2]).max()
    return pose


@lru_cache(maxsize=32)
def _soles(model: MachineModel) -> Floats:
    """Points along both edges of each, in the root's frame. With no gear, it stands on its origin."""
    poses, points = link_poses(model.links, model.posture), []
    for link, mount, shape in model.gear.values():
        pose, (_, side, _) = poses[link] @ mount, shape.vertices.max(axis=0)
        reach, drop = (
            (shape.length / 2, 0.0) if isinstance(shape, Track) else (0.0, shape.vertices[:, 2].max())
        )
        for along in np.linspace(-reach, reach, _POINTS_ALONG):
            points += [(pose @ (along, across, 0, 1))[:3] - (0, 0, drop) for across in (-side, 0, side)]
    return np.array(points or [(0.0, 0.0, 0.0)])


def _heights(sim: Simulator, points: Floats) -> Floats:
    """Of the cells that they lie in."""
    terrain = sim.terrain
    left, bottom, right, top = terrain.bounds
    if len(outside := points[((points < (left, bottom)) | (points > (right, top))).any(axis=1)]):
        raise ValueError(
            f"it would stand at ({outside[0, 0]:.2f}, {outside[0, 1]:.2f}), off the site, which has x from "
            f"{left:.2f} to {right:.2f} and y from {bottom:.2f} to {top:.2f}: set its position"
        )
    cells = ((points - (left, bottom)) / terrain.cell_size).astype(np.intp)
    i, j = np.minimum(cells, np.subtract(terrain.shape, 1)).T
    heights = sim.heights((slice(i.min(), i.max() + 1), slice(j.min(), j.max() + 1)))[
        i - i.min(), j - j.min()
    ]
    if len(holes := points[np.isnan(heights)]):
        x, y = holes[0]
        raise ValueError(f"it would stand in a hole of the site, at ({x:.2f}, {y:.2f}): set its position")
    return np.asarray(heights)
