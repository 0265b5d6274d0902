"""Hold heights in rows and columns, wherever they are stored, to be read a window at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..coordinates.grid import TILE, Bounds, Window
from ..coordinates.reprojection import refuse_if_like_degrees
from ..coordinates.survey_units import Units
from ..no_data import blank_missing, unmasked

Floats = NDArray[np.float64]
Pieces = Iterator[tuple[Window, Floats]]  # of a site's heights; what they leave out is holes


def checked_shape(array: NDArray[Any]) -> tuple[int, int]:
    if array.ndim != 2 or not array.size:
        raise ValueError(f"heights must have two dimensions and some cells, not shape {array.shape}")
    return array.shape[0], array.shape[1]


@dataclass(frozen=True)
class Raster:
    """Pixel `[i, j]` has its middle at `center`, plus a step for each pixel from the raster's middle."""

    shape: tuple[int, int]
    read: Callable[[Window], Floats]  # a new array, with NaN for holes
    center: tuple[float, float]
    step_i: tuple[float, float]
    step_j: tuple[float, float]

    @classmethod
    def of_array(
        cls, array: NDArray[Any], center: tuple[float, float], step: tuple[float, float], nodata: float | None
    ) -> Raster:
        shape = checked_shape(array)
        if array.dtype.kind not in "fiu":
            raise ValueError(f"heights must be real numbers, not {array.dtype}")

        def read(window: Window) -> Floats:
            return blank_missing(unmasked(array[window]), nodata)

        return cls(shape, read, center, (step[0], 0.0), (0.0, step[1]))

    @property
    def pixel_size(self) -> tuple[float, float]:
        return math.hypot(*self.step_i), math.hypot(*self.step_j)

    @property
    def is_turned(self) -> bool:
        return bool(self.step_i[1] or self.step_j[0])

    @property
    def bounds(self) -> Bounds:
        (x, y), (ni, nj) = self.center, self.shape
        dx, dy = ((abs(i) * ni + abs(j) * nj) / 2 for i, j in zip(self.step_i, self.step_j, strict=True))
        return x - dx, y - dy, x + dx, y + dy

    def in_metres(self, units: Units, path: Path) -> Raster:
        if units.assumed:
            refuse_if_like_degrees(path, self.bounds, self._steepness())
        center, step_i, step_j = (
            (x * units.across, y * units.across) for x, y in (self.center, self.step_i, self.step_j)
        )
        scaled = replace(self, center=center, step_i=step_i, step_j=step_j)
        return scaled if units.up == 1 else replace(scaled, read=lambda window: self.read(window) * units.up)

    def _steepness(self) -> float:
        """The range of heights over the width, in a sample from the middle."""
        i, j = (slice(max(0, (count - TILE) // 2), min(count, (count + TILE) // 2)) for count in self.shape)
        sample = self.read((i, j))
        rise = np.fmax.reduce(sample, None) - np.fmin.reduce(sample, None)
        return float(rise / (max(sample.shape) * max(self.pixel_size)))
