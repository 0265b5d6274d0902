"""Define the plain values that a machine's model is made of. Poses are 4 by 4 matrices, and units are SI."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._support.arguments import number
from ..gear import Track
from ..limits import GEAR_SIZES
from ..shapes import Mesh

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Tracks:
    """A pair of tracks, whose middles are `gauge` apart. Their soles are at the bottom of the root link.

    `height` is a quarter of the length by default. `center` is the x of their middle in the root link's
    frame, and by default that of the middle of its geometry.
    """

    length: float
    width: float
    gauge: float
    height: float | None = None
    center: float | None = None

    def __post_init__(self) -> None:
        number("gauge", self.gauge, self.shape.width, GEAR_SIZES[1])
        number("center", self.center or 0.0, -GEAR_SIZES[1], GEAR_SIZES[1])

    @property
    def shape(self) -> Track:
        length = number("length", self.length, *GEAR_SIZES)
        return Track(length, self.width, length / 4 if self.height is None else self.height)


class Joint(NamedTuple):
    """One that moves. A positive position turns about `axis`, or slides along it."""

    name: str
    slides: bool
    axis: Floats
    lower: float  # -inf, and inf, if it turns without end
    upper: float
    effort: float  # 0 if none is known
    speed: float  # likewise
    leader: str  # the joint that it mimics, if any: its position is offset + multiplier * that one's
    multiplier: float
    offset: float

    @property
    def unit(self) -> str:
        """Of its effort."""
        return "N" if self.slides else "N·m"


class Visual(NamedTuple):
    triangles: Floats  # (n, 3, 3), in the link's frame
    color: Floats | None  # red, green and blue, if the URDF gives them


class Inertial(NamedTuple):
    mass: float
    center: Floats
    inertia: Floats  # 3 by 3, about the center, along the link's axes


class Link(NamedTuple):
    name: str
    parent: str  # empty for the root
    origin: Floats  # in the parent's frame, with the joint at 0
    joint: Joint | None  # None if it is fixed to the parent
    inertial: Inertial
    visuals: tuple[Visual, ...]


class Mount(NamedTuple):
    """Where a tool, a wheel or a track is on a link."""

    link: str
    pose: Floats
    shape: Mesh
