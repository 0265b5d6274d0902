"""Let Python sample a height map around a pose."""

from .._support.arguments cimport checked_number, numbers
from ..pose cimport Pose as PublicPose
from .base.geometry cimport Pose
from .engine cimport Engine, pose_from
from .sensing.height_map cimport sample_heights

import numpy as np

from .. import limits

cdef object empty = np.empty, MAX_SAMPLES = limits.MAX_MAP_SAMPLES, MAX_SPACING = limits.MAX_CELL_SIZE


def height_map(Engine engine, place, shape, spacing, center):
    """Around a `Pose`, or the body of a name."""
    cdef Sampling grid = sampling_of(shape, spacing, center)
    cdef Pose pose
    result = empty((grid.rows, grid.columns))
    cdef double[:, ::1] heights = result
    with engine.lock:
        pose = pose_from(place) if isinstance(place, PublicPose) else engine.body_named(place).pose
        sample_heights(engine.usable(), &pose, &grid, &heights[0, 0])
    return result


cdef Sampling sampling_of(shape, spacing, center) except *:
    rows, columns = numbers("shape", shape, 2)
    if rows % 1 or columns % 1 or min(rows, columns) < 1 or rows * columns > MAX_SAMPLES:
        raise ValueError(f"shape must be two whole numbers, for 1 to {MAX_SAMPLES:,} samples, not {shape}")
    ahead, left = numbers("center", center, 2)
    spacing = checked_number("spacing", spacing, 1e-6, MAX_SPACING)
    return Sampling(int(rows), int(columns), spacing, ahead, left)
