"""Measure a bucket's struck capacity: what it holds under the plane from its cutting edge to its back."""

import math
from typing import NamedTuple

import numpy as np

from ..pose import Pose
from ..rays import Prop
from ..shapes import Mesh
from ..simulator import Simulator
from ..soil import Soil
from ..terrain import Terrain

_COARSE, _FINE = (200, 9), (600, 200)  # rays along the bucket and across: to find its pitch, and its volume


class Capacity(NamedTuple):
    volume: float  # m³
    pitch: float  # by which to turn it about y, from the orientation given, for that plane to be level


def struck_capacity(shape: Mesh, upright: Pose) -> Capacity:
    """The most over all pitches of a bucket that hinges about y when it is turned as `upright` is."""

    def volume(pitch: float, rays: tuple[int, int] = _COARSE) -> float:
        turn = Pose.from_angles((0, 0, 0), pitch=pitch) @ Pose((0, 0, 0), upright.orientation)
        return _trough_volume(shape, turn, rays)

    best = 0.0
    for step in math.pi / 12, math.pi / 144:
        best = max((best + step * np.arange(-12, 13)).tolist(), key=volume)
    return Capacity(volume(best, _FINE), best)


def _trough_volume(shape: Mesh, turn: Pose, rays: tuple[int, int]) -> float:
    """Of the water that would stand in it, if it had no way out at the sides. An overhang hides some."""
    corners = shape.vertices @ turn.axes.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    x, y = (low[k] + (np.arange(rays[k]) + 0.5) * (high - low)[k] / rays[k] for k in (0, 1))
    origins = np.stack(np.broadcast_arrays(x[:, None], y, high[2] + 1), axis=-1).reshape(-1, 3)
    nowhere = Simulator(Terrain.flat((1, 1), 1, (high[0] + 2, 0)), Soil())
    depths = nowhere.raycast(origins, (0, 0, -1), props=[Prop("", shape, turn)]).reshape(rays)
    surface = np.maximum(np.minimum.accumulate(depths), np.minimum.accumulate(depths[::-1])[::-1])
    is_steel = np.isfinite(depths)
    return float((depths[is_steel] - surface[is_steel]).sum() * np.prod((high - low)[:2] / rays))
