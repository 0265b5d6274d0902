"""Triangulate URDF's box, cylinder and sphere, each about its centre."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..triangles import Triangles

_SEGMENTS = 48  # a chord is then within 0.22% of the radius


def box(size: Sequence[float]) -> Triangles:
    x, y, z = np.array(size) / 2
    return _swept([(x, y), (-x, y), (-x, -y), (x, -y)], widths=[0, 1, 1, 0], heights=[-z, -z, z, z])


def cylinder(radius: float, length: float) -> Triangles:
    """Along z."""
    return _swept(_circle(), [0, radius, radius, 0], np.array([-1, -1, 1, 1]) * length / 2)


def sphere(radius: float) -> Triangles:
    meridian = _circle()[: _SEGMENTS // 2 + 1] * radius
    return _swept(_circle(), meridian[:, 1], -meridian[:, 0])


def _circle() -> NDArray[np.float64]:
    angles = np.linspace(0, 2 * np.pi, _SEGMENTS, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(15)  # so that a pole is one point


def _swept(outline: ArrayLike, widths: ArrayLike, heights: ArrayLike) -> Triangles:
    """The skin over rings, each of which is `outline` scaled by a width and raised to a height."""
    x, y = np.multiply.outer(widths, outline).transpose(2, 0, 1)
    rings = np.dstack([x, y, np.broadcast_to(np.reshape(heights, (-1, 1)), x.shape)]).astype(np.float64)
    turned = np.roll(rings, -1, axis=1)
    halves = [(rings[:-1], turned[:-1], turned[1:]), (rings[:-1], turned[1:], rings[1:])]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in halves])
