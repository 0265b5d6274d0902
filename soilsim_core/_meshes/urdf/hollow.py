"""Measure the room that a shape has for soil, whichever way up it is drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine.simplify import simplify
from ..limits import bounding_box
from ..triangles import Triangles, welded

_VOXELS = 40  # along each side of the shape's bounding box
_SAMPLES_PER_VOXEL = 2
_SAMPLES_AT_ONCE = 500_000
_WALLS = 4  # of the six directions: a floor, a back and two sides


class Room(NamedTuple):
    """In cubic metres."""

    hollow: float  # walled in, yet open to the outside
    solid: float  # steel, and what it seals


def room_in(triangles: Triangles) -> Room:
    low, high = bounding_box(triangles)
    size = high - low
    if size.min() < 1e-6:
        return Room(0.0, 0.0)
    vertices, faces = simplify(*welded((triangles - low) / size * (_VOXELS - 1) + 1.5), 1.0)
    steel = _voxels_on(vertices[faces])
    air = _outside(steel)
    walls = np.zeros(steel.shape, dtype=np.uint8)
    for axis in range(3):
        walls += np.logical_or.accumulate(steel, axis)
        walls += np.flip(np.logical_or.accumulate(np.flip(steel, axis), axis), axis)
    voxel = float(np.prod(size / _VOXELS))
    return Room(int((air & (walls >= _WALLS)).sum()) * voxel, int((~air).sum()) * voxel)


def _voxels_on(triangles: Triangles) -> NDArray[np.bool_]:
    """Those that the triangles pass through, with a layer of air all round."""
    steel = np.zeros((_VOXELS + 2,) * 3, dtype=np.bool_)
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    divisions = np.ceil(longest * _SAMPLES_PER_VOXEL).astype(np.int64)
    for count in np.unique(divisions):
        first, second = np.triu_indices(count + 1)
        weights = np.column_stack([first, second - first, count - second]) / count
        alike = triangles[divisions == count]
        for batch in np.array_split(alike, len(alike) * len(weights) // _SAMPLES_AT_ONCE + 1):
            steel[tuple((weights @ batch).astype(np.int64).reshape(-1, 3).T)] = True
    return steel


def _outside(steel: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Flood fill from a corner."""
    is_open = ~steel.ravel()
    air = np.zeros_like(is_open)
    air[0], count = True, 0
    while count < (count := int(np.count_nonzero(air))):
        for step in steel.strides:  # a step off one side lands on the other, in the same layer of air
            air[step:] |= air[:-step] & is_open[step:]
            air[:-step] |= air[step:] & is_open[:-step]
    return air.reshape(steel.shape)
