"""Fill holes with a smooth sheet stretched from their edges: Laplace's equation, by multigrid."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..coordinates.grid import Window

Sheet = NDArray[np.float32]
Mask = NDArray[np.bool_]

SWEEPS = 3
CYCLES = 8
SETTLED = 0.01  # in squared quanta
MOST_SOLVED = 2**20  # cells; a larger sheet only smooths what it takes from the one of half its size


def fill(heights: Sheet) -> Sheet:
    """Replace NaN, in place."""
    holes = np.isnan(heights)
    if not holes.any():
        return heights
    heights[holes] = 0
    known = _halved(~holes)
    known[known == 0] = np.nan
    _add_doubled(heights, fill(_halved(heights) / known), holes)
    _smooth(heights, 0.0, holes)
    if heights.size <= MOST_SOLVED:
        _solve(heights, holes)
    return heights


def _solve(sheet: Sheet, free: Mask) -> None:
    """Conjugate gradients, which converge on any shape of hole, as the cycles alone do not."""
    direction, previous = np.zeros_like(sheet), 1.0
    for _ in range(CYCLES):
        load = _pull(sheet, 0.0) * free
        response = _cycle(load, free)
        work = float(np.sum(load * response, dtype=np.float64))
        direction = response + np.float32(work / previous) * direction
        stiffness = -float(np.sum(direction * _pull(direction, 0.0), dtype=np.float64))
        if min(work, stiffness) < SETTLED:
            return
        sheet += np.float32(work / stiffness) * direction
        previous = work


def _cycle(load: Sheet, free: Mask) -> Sheet:
    """Roughly how a level sheet yields to `load`: short waves from here, long ones from half the size."""
    sheet = np.zeros_like(load)
    _smooth(sheet, load, free)
    if (coarse_free := _halved(~free) == 0).any():
        _add_doubled(sheet, _cycle(_halved(_pull(sheet, load) * free), coarse_free), free)
    _smooth(sheet, load, free)
    return sheet


def _smooth(sheet: Sheet, load: Sheet | float, free: Mask) -> None:
    for _ in range(SWEEPS):
        pull = _pull(sheet, load)
        pull /= 5
        np.add(sheet, pull, out=sheet, where=free)
        del pull  # before the next is made


def _pull(sheet: Sheet, load: Sheet | float) -> Sheet:
    """The load, plus how far each cell is below its four neighbours. The site's edge pulls on nothing."""
    total = sheet * np.float32(-4)
    total += load
    for sums, values in ((total, sheet), (total.T, sheet.T)):
        sums[1:] += values[:-1]
        sums[:-1] += values[1:]
        sums[0] += values[0]
        sums[-1] += values[-1]
    return total


def _halved(values: Sheet | Mask) -> Sheet:
    """The sum of each two by two."""
    total = np.zeros(values[::2, ::2].shape, np.float32)
    for fine, coarse in _quarters(values.shape):
        total[coarse] += values[fine]
    return total


def _add_doubled(sheet: Sheet, half: Sheet, free: Mask) -> None:
    for fine, coarse in _quarters(sheet.shape):
        np.add(sheet[fine], half[coarse], out=sheet[fine], where=free[fine])


def _quarters(shape: tuple[int, ...]) -> Iterator[tuple[Window, Window]]:
    """One corner of every two by two, and where those lie on a sheet of half the size."""
    for i, j in np.ndindex(2, 2):
        yield np.s_[i::2, j::2], np.s_[: (shape[0] + 1 - i) // 2, : (shape[1] + 1 - j) // 2]
