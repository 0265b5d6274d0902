"""Lay a raster on a site's cells: bilinear where they are finer than its pixels, the mean where coarser."""

import math

import numpy as np

from ...limits import MAX_CELL_SIZE, MIN_CELL_SIZE
from ..coordinates.grid import SLACK, TILE, Bounds, Grid, Window, grid_over, refuse_if_apart, tiles
from ..limits import MAX_PIXELS, MAX_PIXELS_ACROSS_CELL
from .bilinear import bilinear
from .raster import Floats, Pieces, Raster


def resample(raster: Raster, cell_size: float | None, bounds: Bounds | None) -> tuple[Grid, Pieces]:
    if not 0 < abs(raster.step_i[0] * raster.step_j[1] - raster.step_i[1] * raster.step_j[0]) < math.inf:
        raise ValueError("its pixels have no area")
    if bounds:
        refuse_if_apart(bounds, raster.bounds)
    grid = _grid_for(raster, cell_size, bounds)
    across = [grid.cell_size / size for size in raster.pixel_size]
    pixels = min(math.prod(raster.shape), math.prod(grid.shape) * math.prod(across))
    if pixels > MAX_PIXELS or max(across) > MAX_PIXELS_ACROSS_CELL:
        raise ValueError(
            f"the site covers {pixels:,.0f} pixels, {max(across):,.0f} across a cell; the limits are "
            f"{MAX_PIXELS:,} and {MAX_PIXELS_ACROSS_CELL:,}: pass smaller bounds or a smaller cell_size"
        )
    return grid, _pieces(_straightened(raster, grid) if raster.is_turned else raster, grid)


def _grid_for(raster: Raster, cell_size: float | None, bounds: Bounds | None) -> Grid:
    if cell_size is None:
        cell_size = min(raster.pixel_size)
        if not MIN_CELL_SIZE <= cell_size <= MAX_CELL_SIZE:
            raise ValueError(
                f"its pixels are {cell_size:g} m: "
                f"pass a cell_size from {MIN_CELL_SIZE:g} to {MAX_CELL_SIZE:g}"
            )
        if bounds:  # out to whole pixels, so that a crop changes no height
            corner = raster.bounds[:2] * 2
            cells = [(edge - start) / cell_size for edge, start in zip(bounds, corner, strict=True)]
            whole = [math.floor(n + SLACK) for n in cells[:2]] + [math.ceil(n - SLACK) for n in cells[2:]]
            left, bottom, right, top = (start + n * cell_size for start, n in zip(corner, whole, strict=True))
            bounds = left, bottom, right, top
    return grid_over(bounds, cell_size) if bounds else grid_over(raster.bounds, cell_size, raster.center)


def _pieces(raster: Raster, grid: Grid) -> Pieces:
    # The cells' middles and widths, in pixels from the raster's first edge.
    steps = raster.step_i[0], raster.step_j[1]
    u, v = (
        (grid.offsets(axis) + (grid.center[axis] - raster.center[axis])) / steps[axis]
        + raster.shape[axis] / 2
        for axis in (0, 1)
    )
    wide, tall = (grid.cell_size / abs(step) for step in steps)
    for window in tiles(grid.shape, max(1, min(TILE, int(2 * TILE / max(wide, tall))))):
        along_i = _Overlap(u[window[0]], wide, raster.shape[0])
        along_j = _Overlap(v[window[1]], tall, raster.shape[1])
        if along_i.pixels.start < along_i.pixels.stop and along_j.pixels.start < along_j.pixels.stop:
            yield window, _blend(raster.read((along_i.pixels, along_j.pixels)), along_i, along_j)


class _Overlap:
    """How a run of cells lies on the pixels, along one axis."""

    def __init__(self, middles: Floats, width: float, count: int) -> None:
        halves = np.rint(middles * 2) / 2
        self.middles = np.where(np.abs(middles - halves) < SLACK, halves, middles)
        self.width = round(width) if width > 0.5 and abs(width - round(width)) < SLACK else width
        self.reach = max(self.width, 1)  # a box of one pixel interpolates linearly
        start, stop = self.middles.min() - self.reach / 2, self.middles.max() + self.reach / 2
        self.pixels = slice(max(math.floor(start), 0), min(math.ceil(stop), count))
        self.is_inside = start >= 0 and stop <= count
        self.is_copy = self.is_inside and self.width == 1 and (self.middles % 1 == 0.5).all()

    def mean(self, values: Floats, axis: int, width: float) -> Floats:
        """Over a box of `width` pixels about each middle. Beyond the raster counts as 0."""
        low = self.middles - width / 2 - self.pixels.start
        total: Floats | None = None
        for tap in range(int(np.ceil(low + width - np.floor(low)).max())):
            pixel = np.floor(low) + tap
            share = np.maximum(np.minimum(pixel + 1, low + width) - np.maximum(pixel, low), 0) / width
            share[(pixel < 0) | (pixel >= values.shape[axis])] = 0
            part = values.take(pixel.astype(np.intp), axis, mode="clip")
            part *= np.expand_dims(share, 1 - axis)
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None
        return total


def _blend(pixels: Floats, along_i: _Overlap, along_j: _Overlap) -> Floats:
    """Holes add nothing to a height, and a cell is a hole if they cover more than half of it."""

    def mean(values: Floats, wide: float = along_i.reach, tall: float = along_j.reach) -> Floats:
        return along_i.mean(along_j.mean(values, 1, tall), 0, wide)

    if along_i.is_copy and along_j.is_copy:
        i, j = (1 if along.middles[0] <= along.middles[-1] else -1 for along in (along_i, along_j))
        return pixels[::i, ::j]
    holes = np.isnan(pixels)
    if along_i.is_inside and along_j.is_inside and not holes.any():
        return mean(pixels)
    known = 1.0 - holes
    weight = mean(known)
    weight[mean(known, along_i.width, along_j.width) < 0.5 - SLACK] = np.nan
    return mean(np.where(holes, 0.0, pixels)) / weight


def _straightened(raster: Raster, grid: Grid) -> Raster:
    """A turned raster as one along the axes, with a whole number of pixels to a cell."""
    parts = math.ceil(grid.cell_size / min(raster.pixel_size) - SLACK)
    step, shape = grid.cell_size / parts, (grid.shape[0] * parts, grid.shape[1] * parts)
    inverse = np.linalg.inv(np.transpose([raster.step_i, raster.step_j]))

    def read(window: Window) -> Floats:
        x, y = (
            (np.r_[window[axis]] - (shape[axis] - 1) / 2) * step + (grid.center[axis] - raster.center[axis])
            for axis in (0, 1)
        )
        u, v = (
            np.add.outer(a * x, b * y) + (n - 1) / 2 for (a, b), n in zip(inverse, raster.shape, strict=True)
        )
        inside = (np.abs(u - (raster.shape[0] - 1) / 2) <= raster.shape[0] / 2) & (
            np.abs(v - (raster.shape[1] - 1) / 2) <= raster.shape[1] / 2
        )
        heights = np.full(u.shape, np.nan)
        if inside.any():
            heights[inside] = _heights_at(raster, u[inside], v[inside])
        return heights

    return Raster(shape, read, grid.center, (step, 0.0), (0.0, step))


def _heights_at(raster: Raster, u: Floats, v: Floats) -> Floats:
    """The places are in pixels, where whole numbers are pixels' middles."""
    along_i, along_j = (
        slice(int(np.clip(places.min(), 0, count - 1)), min(math.ceil(places.max()) + 1, count))
        for places, count in zip((u, v), raster.shape, strict=True)
    )
    return bilinear(raster.read((along_i, along_j)), u - along_i.start, v - along_j.start)
