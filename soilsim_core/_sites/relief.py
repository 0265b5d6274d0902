"""A site's heights as the engine counts them: whole quanta above a datum."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .coordinates.grid import Window, tiles
from .gridding.fill_holes import fill
from .metres import in_metres

QUANTA = 1024  # to a cell's side
ABYSS = -(2**30)  # the level of a hole; this and QUANTA are as in _engine/base/relief.pxd
MAX_LEVEL = 2**28  # either side of the datum

Levels = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Relief:
    """A cell's height is `level * quantum + datum`, where the quantum is `cell_size / QUANTA`."""

    levels: Levels  # read-only, with any strides; ABYSS where there is no ground
    datum: float  # metres, a whole number of quanta
    lowest: int  # of the levels that are not holes
    highest: int

    def __post_init__(self) -> None:
        self.levels.flags.writeable = False

    @classmethod
    def flat(cls, shape: tuple[int, int]) -> Relief:
        return cls(np.broadcast_to(np.int32(0), shape), 0.0, 0, 0)

    @classmethod
    def from_levels(cls, levels: Levels, datum: float) -> Relief:
        """Check `levels` and take them over, with no copy."""
        lowest, highest = math.inf, -math.inf
        for window in tiles(levels.shape):
            tile = levels[window]
            if (ground := tile[tile != ABYSS]).size:
                lowest, highest = min(lowest, int(ground.min())), max(highest, int(ground.max()))
        if lowest > highest:
            raise ValueError("there is no ground: every cell is a hole")
        if max(-lowest, highest) > MAX_LEVEL:
            raise ValueError(
                f"levels must be within {MAX_LEVEL:,} of the datum, not {lowest:,} to {highest:,}"
            )
        return cls(levels, datum, int(lowest), int(highest))

    @classmethod
    def from_tiles(
        cls, shape: tuple[int, int], quantum: float, pieces: Iterable[tuple[Window, NDArray[np.float64]]]
    ) -> Relief:
        """Round heights in metres, NaN for holes, a piece at a time. The datum is midway up them."""
        levels = np.full(shape, ABYSS, np.int32)
        base, lowest, highest = None, math.inf, -math.inf
        for window, heights in pieces:
            quanta = np.rint(heights / quantum)
            if np.isnan(least := np.fmin.reduce(quanta, None)):
                continue
            lowest, highest = min(lowest, least), max(highest, np.fmax.reduce(quanta, None))
            if highest - lowest > 2 * MAX_LEVEL:
                raise ValueError(
                    f"heights run from {lowest * quantum:g} to {highest * quantum:g} m, and cells of "
                    f"{quantum * QUANTA:g} m allow a range of {2 * MAX_LEVEL * quantum:g} m: "
                    "is one of them a no-data value, or are they not in metres?"
                )
            base = least if base is None else base
            levels[window] = np.fmax(quanta - base, ABYSS)  # fmax passes over NaN
        if base is None:
            raise ValueError("there is no ground: every cell is a hole")
        middle = (lowest + highest) // 2
        for window in tiles(shape):
            tile = levels[window]
            np.subtract(tile, int(middle - base), out=tile, where=tile != ABYSS)
        return cls(levels, float(middle * quantum), int(lowest - middle), int(highest - middle))

    @property
    def is_flat(self) -> bool:
        """Whether this came from `flat`, so that its levels need no storing."""
        return not any(self.levels.strides) and self.datum == self.lowest == 0

    def metres(self, levels: Levels, quantum: float) -> NDArray[np.float64]:
        """The heights of any `levels` above this datum, with NaN for holes."""
        return in_metres(levels, quantum, self.datum)

    def filled(self) -> Relief:
        holes = self.levels == ABYSS
        if not holes.any():
            return self
        # Only the holes and the cells around them play a part.
        i, j = (np.flatnonzero(holes.any(axis=other)) for other in (1, 0))
        window = np.s_[max(i[0] - 1, 0) : i[-1] + 2, max(j[0] - 1, 0) : j[-1] + 2]
        sheet = self.levels[window].astype(np.float32)
        sheet[holes[window]] = np.nan
        np.rint(fill(sheet), out=sheet)
        levels = self.levels.copy()
        np.copyto(levels[window], sheet, "unsafe", where=holes[window])
        levels[window].clip(self.lowest, self.highest, out=levels[window])
        return replace(self, levels=levels)

    def middle_level(self) -> int:
        """That of the middle cell or, if it is a hole, the median of the nearest ground."""
        reach = 0
        while True:
            i, j = (slice(max(0, n // 2 - reach), n // 2 + reach + 1) for n in self.levels.shape)
            near = self.levels[i, j]
            if (ground := near[near != ABYSS]).size:
                return int(np.median(ground))
            reach += 1 + reach // 4

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_flat:
            return Relief.flat, (self.levels.shape,)
        return Relief, (self.levels, self.datum, self.lowest, self.highest)
