"""Measures the triangles of a drawn surface."""

import numpy as np


def upward_areas(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


def surface_heights(triangles, shape):
    """At each point of a grid, or NaN. The triangles face up, and their x and y are its indices."""
    heights = np.full(shape, np.nan)
    for corners in triangles:
        low, high = corners[:, :2].min(axis=0).astype(int), corners[:, :2].max(axis=0).astype(int)
        i, j = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1)
        weights = np.linalg.inv([*corners.T[:2], np.ones(3)]) @ [i, j, np.ones(len(i))]
        inside = (weights > -1e-7).all(axis=0)
        heights[i[inside], j[inside]] = corners[:, 2] @ weights[:, inside]
    return heights
