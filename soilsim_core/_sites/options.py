"""Hold and check the options of `Terrain.load`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .._support.arguments import instance, number, numbers
from .coordinates.grid import Bounds, checked_cell_size
from .coordinates.survey_units import UnitOptions
from .coordinates.units import METRES

Origin = Iterable[float] | Literal["center"] | None


@dataclass
class Options(UnitOptions):
    """See `Terrain.load`."""

    cell_size: float | None = None
    bounds: Bounds | None = None
    nodata: float | None = None
    height_range: tuple[float, ...] | None = None
    max_gap: float | None = None
    classes: tuple[float, ...] | None = None
    columns: str | None = None
    decimal: str | None = None
    size: tuple[float, ...] | None = None
    surface: str | None = None

    def __post_init__(self) -> None:
        if self.cell_size is not None:
            self.cell_size = checked_cell_size(self.cell_size)
        if self.nodata != self.nodata:  # NaN, which is always a hole
            self.nodata = None
        if self.nodata is not None:
            self.nodata = number("nodata", self.nodata, -math.inf, math.inf)
        if self.max_gap is not None:
            self.max_gap = number("max_gap", self.max_gap, 0.0)
        if self.size is not None and min(self.size) <= 0:
            raise ValueError(f"size must be more than 0 each way, not {self.size}")
        for name in ("crs", "columns", "surface"):
            if getattr(self, name) is not None:
                instance(name, getattr(self, name), str)
        for name, choices in (("unit", METRES), ("height_unit", METRES), ("decimal", (".", ","))):
            if getattr(self, name) not in (None, *choices):
                raise ValueError(f"{name} must be one of {list(choices)}, not {getattr(self, name)!r}")

    def allow_only(self, kind: str, *names: str) -> None:
        """Refuse the options of other formats, which would otherwise do nothing in silence."""
        for name in ("height_range", "max_gap", "classes", "columns", "decimal", "size", "surface"):
            if name not in names and getattr(self, name) is not None:
                raise ValueError(f"{name} does not apply to {kind}")

    def pixel_size(self, shape: tuple[int, int]) -> tuple[float, float]:
        """Of a heightmap that gives none."""
        if self.size is not None:
            return self.size[0] / shape[0], self.size[1] / shape[1]
        if self.cell_size is None:
            raise ValueError(
                f"it does not say how much ground its {shape[0]} by {shape[1]} pixels cover: "
                "pass size, its length along x and y in metres"
            )
        return self.cell_size, self.cell_size

    def refuse_size(self) -> None:
        if self.size is not None:
            raise ValueError("size does not apply to a file that gives its own: bounds crops it")


def checked_classes(classes: Iterable[int]) -> tuple[float, ...]:
    if not isinstance(classes, Iterable):
        raise TypeError(f"classes must be a list, such as [2, 8], not {classes!r}")
    return tuple(number("classes", kind, 0, 255) for kind in classes)


def checked_origin(origin: Origin) -> tuple[float, ...] | None:
    """Three numbers, or None for the middle of the site."""
    if isinstance(origin, str):
        if origin != "center":
            raise ValueError(f"origin must be 3 numbers or 'center', not {origin!r}")
        return None
    return (0.0, 0.0, 0.0) if origin is None else numbers("origin", origin, 3)
