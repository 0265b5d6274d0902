"""Describe the soils that lie under the top one, and lay them on a site."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from ._support.arguments import instance, number
from ._support.files import AnyPath
from .limits import MAX_STRATA, MAX_STRATUM_DEPTH
from .soil import Soil
from .surfaces import is_same_surface, load_design, refuse_other_cells
from .terrain import Terrain


@dataclass(frozen=True)
class Stratum:
    """A soil that starts at `depth` metres under the survey, or at `surface`, and goes on down.

    `surface` is a `Terrain` on the site's cells, or a file to read as `load_design` does. The stratum is
    absent where that has holes. Where strata overlap, the last in the list counts.

    >>> Stratum(Soil.preset("clay"), depth=0.4).depth
    0.4
    """

    soil: Soil
    depth: float | None = None
    surface: Terrain | AnyPath | None = None

    def __post_init__(self) -> None:
        instance("soil", self.soil, Soil)
        if (self.depth is None) == (self.surface is None):
            raise ValueError("a stratum starts at a depth or at a surface: give exactly one of the two")
        if self.depth is not None:
            depth = number("depth (metres under the survey)", self.depth, 0.0, MAX_STRATUM_DEPTH)
            object.__setattr__(self, "depth", depth)
        elif not isinstance(self.surface, Terrain | str | os.PathLike):
            raise TypeError(f"surface must be a Terrain or a file's path, not {type(self.surface).__name__}")


def strata_on(site: Terrain, strata: Iterable[Stratum]) -> tuple[Stratum, ...]:
    """Check them against each other and the site, and read their files."""
    if not isinstance(strata, Iterable):
        raise TypeError(f"strata must be a list of Stratum, not {type(strata).__name__}")
    strata = tuple(strata)
    if len(strata) > MAX_STRATA:
        raise ValueError(f"a simulator takes at most {MAX_STRATA} strata, not {len(strata)}")
    for index, stratum in enumerate(strata):
        instance(f"strata[{index}]", stratum, Stratum)
    depths = [(index, stratum.depth) for index, stratum in enumerate(strata) if stratum.depth is not None]
    for (upper, upper_depth), (lower, lower_depth) in pairwise(depths):
        if lower_depth <= upper_depth:
            raise ValueError(
                f"strata[{lower}], from {lower_depth:g} m down, would hide all of strata[{upper}], from "
                f"{upper_depth:g} m down: list strata from the top down, each deeper than the last"
            )
    return tuple(_on_cells(site, stratum, index) for index, stratum in enumerate(strata))


def are_same_strata(ours: tuple[Stratum, ...], theirs: tuple[Stratum, ...]) -> bool:
    return ours is theirs or (len(ours) == len(theirs) and all(map(_is_same, ours, theirs)))


def _on_cells(site: Terrain, stratum: Stratum, index: int) -> Stratum:
    if isinstance(stratum.surface, Terrain):
        refuse_other_cells(stratum.surface, site, f"the surface of strata[{index}]")
    elif stratum.surface is not None:
        return replace(stratum, surface=load_design(stratum.surface, site))
    return stratum


def _is_same(a: Stratum, b: Stratum) -> bool:
    if isinstance(a.surface, Terrain) and isinstance(b.surface, Terrain):
        return a.soil == b.soil and is_same_surface(a.surface, b.surface)
    return a == b
