"""Measure a mesh, and refuse one or a description that is past the readers' limits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..limits import MAX_TRIANGLES

MAX_FILE_BYTES = 500_000_000  # room for MAX_TRIANGLES in ASCII STL, the longest format
# Metres along the longest axis. A tool of 5 cm to 15 m is inside, and is outside if wrong by 1000 times.
MIN_TOOL_SIZE, MAX_TOOL_SIZE = 0.025, 30.0
MIN_PART_SIZE = 0.005  # of meshes that are only a part of their link

_UNITS = {"millimetres": 0.001, "centimetres": 0.01, "inches": 0.0254}


def check_count(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise ValueError(
            f"it has at least {triangles:,} triangles; the limit is {MAX_TRIANGLES:,}. Export a coarser mesh"
        )


def bounding_box(triangles: NDArray[np.float64]) -> NDArray[np.float64]:
    """The least x, y and z, and the greatest. NumPy finds them ten times as fast an axis at a time."""
    return np.transpose([(axis.min(), axis.max()) for axis in triangles.reshape(-1, 3).T])


def longest_side(triangles: NDArray[np.float64]) -> float:
    low, high = bounding_box(triangles)
    return float((high - low).max())


def check_size(
    triangles: NDArray[np.float64], scale: Sequence[float] | None, least: float = MIN_TOOL_SIZE
) -> None:
    """Refuse a size that no tool has. `scale` has been applied; it is None if no scale is to blame."""
    size = longest_side(triangles)
    if least <= size <= MAX_TOOL_SIZE:
        return
    causes = (
        {f"If it is in {unit}": factor for unit, factor in _UNITS.items()}
        if size > MAX_TOOL_SIZE
        else {"If it was scaled from millimetres twice": 1000.0}
    )
    fixes = [
        f"{cause}, use a scale of {_spelled(np.multiply(scale, factor))}"
        for cause, factor in causes.items()
        if scale and least <= size * factor <= MAX_TOOL_SIZE
    ]
    raise ValueError(
        f"it is {size:.4g} m long, but a tool is {MIN_TOOL_SIZE:g} to {MAX_TOOL_SIZE:g} m. "
        + (". ".join(fixes) or "Are its sizes, origins and scales all for metres?")
    )


def _spelled(scale: NDArray[np.float64]) -> str:
    return " ".join(f"{factor:g}" for factor in (scale if np.ptp(scale) else scale[:1]))
