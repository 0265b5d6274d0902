"""Render triangles in sunlight, with shadows, in NumPy alone."""

import math

import numpy as np
from numpy.typing import NDArray

from soilsim_core.drawing.surface import Floats

_SUNLIGHT = np.array([0.62, 0.58, 0.50])
_SKYLIGHT = np.array([0.60, 0.61, 0.65])
_SHADOW_BIAS = 0.05  # metres: keeps a surface out of its own shadow
_PIXELS_AT_ONCE = 1 << 20


class View:
    """A parallel projection that fits some points into a picture."""

    def __init__(self, azimuth: float, elevation: float, points: Floats, size: tuple[int, int]) -> None:
        right = np.array([-math.sin(azimuth), math.cos(azimuth), 0.0])
        level = math.cos(elevation)
        self.towards_eye = np.array(
            [level * math.cos(azimuth), level * math.sin(azimuth), math.sin(elevation)]
        )
        self.size = size
        axes = np.column_stack([right, np.cross(right, self.towards_eye), self.towards_eye])
        seen = points.reshape(-1, 3) @ axes[:, :2]
        low, high = seen.min(axis=0), seen.max(axis=0)
        scale = np.min(size / (high - low))
        self._matrix = axes * (scale, scale, 1.0)
        self._offset = np.append((size - scale * (low + high)) / 2, 0.0)

    def project(self, points: Floats) -> Floats:
        """Column, row, and metres towards the eye."""
        return np.asarray(points @ self._matrix + self._offset)

    def unproject(self, projected: Floats) -> Floats:
        return np.asarray((projected - self._offset) @ np.linalg.inv(self._matrix))


def render(triangles: Floats, colours: Floats, eye: View, light: View, background: Floats) -> Floats:
    """(height, width, 3) in 0 to 1. `colours` has one for each triangle; `light` is the sun's view."""
    nearest, nearness = _rasterise(triangles, eye)
    rows, columns = np.nonzero(nearest >= 0)
    seen = nearest[rows, columns]
    points = eye.unproject(np.column_stack([columns, rows, nearness[rows, columns]]))

    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    lengths = np.maximum(np.linalg.norm(normals, axis=1), np.finfo(float).tiny)
    normals /= np.copysign(lengths, normals @ eye.towards_eye)[:, None]
    sunlit = np.maximum(normals @ light.towards_eye, 0.0)[seen] * _unshadowed(points, triangles, light)
    skylit = (0.7 + 0.3 * normals[:, 2])[seen]

    picture = np.full((*nearest.shape, 3), background)
    picture[rows, columns] = colours[seen] * (sunlit[:, None] * _SUNLIGHT + skylit[:, None] * _SKYLIGHT)
    return np.asarray(picture.clip(0.0, 1.0))


def _unshadowed(points: Floats, triangles: Floats, light: View) -> Floats:
    """How much of the sun each point sees, from 0 to 1."""
    _, blocker = _rasterise(triangles, light)
    projected = light.project(points)
    blocker = np.pad(blocker, 3, constant_values=-np.inf)  # beyond the sun's view, nothing casts a shadow
    column, row = np.clip(np.rint(projected[:, :2]) + 3, 1, np.add(light.size, 4)).astype(np.intp).T
    around = [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)]
    clear = [blocker[row + down, column + right] < projected[:, 2] + _SHADOW_BIAS for down, right in around]
    return np.asarray(np.mean(clear, axis=0))


def _rasterise(triangles: Floats, view: View) -> tuple[NDArray[np.intp], Floats]:
    """For each pixel, the nearest triangle (or -1) and how near it is."""
    width, height = view.size
    corners = view.project(triangles)
    low = np.maximum(np.ceil(corners[:, :, :2].min(axis=1)), 0).astype(np.intp)
    high = np.minimum(np.floor(corners[:, :, :2].max(axis=1)) + 1, view.size).astype(np.intp)
    box = np.maximum(high - low, 0)
    a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    area = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    # Every pixel of every triangle's bounding box is a candidate, numbered in one sequence.
    counts = box.prod(axis=1) * (np.abs(area) > 1e-9)
    ends = np.cumsum(counts)

    nearest = np.full(width * height, -1, dtype=np.intp)
    nearness = np.full(width * height, -np.inf)
    for first in range(0, ends[-1], _PIXELS_AT_ONCE):
        candidate = np.arange(first, min(first + _PIXELS_AT_ONCE, ends[-1]))
        t = np.searchsorted(ends, candidate, side="right")
        row, column = np.divmod(candidate - (ends - counts)[t], box[t, 0])
        row, column = row + low[t, 1], column + low[t, 0]
        dx, dy = column - corners[t, 0, 0], row - corners[t, 0, 1]
        along_a = (dx * b[t, 1] - dy * b[t, 0]) / area[t]
        along_b = (dy * a[t, 0] - dx * a[t, 1]) / area[t]
        inside = np.minimum(np.minimum(along_a, along_b), 1 - along_a - along_b) >= -1e-9
        near = (corners[t, 0, 2] + along_a * a[t, 2] + along_b * b[t, 2])[inside]
        pixel, t = (row * width + column)[inside], t[inside]
        np.maximum.at(nearness, pixel, near)
        won = near == nearness[pixel]
        nearest[pixel[won]] = t[won]
    return nearest.reshape(height, width), nearness.reshape(height, width)
