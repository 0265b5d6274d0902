"""Define the parts that describe a scene to a viewer: coloured triangles and arrows, each in a frame.

A scene is a dict of parts by their keys. A part never changes: what is redrawn gets a new one. So a viewer
need only send those that it has not met before, and move the frames.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..pose import Pose
from .shading import Colour
from .surface import Floats

GROUND = "terrain"  # the namespace of the ground's tiles


class Key(NamedTuple):
    """A part replaces the last one that had its key."""

    namespace: str
    number: int = 0


class Place(NamedTuple):
    """What a part's points count from: a pose in a frame, as x, y, z, qx, qy, qz, qw."""

    frame: str
    pose: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)

    @classmethod
    def at(cls, frame: str, x: float, y: float, z: float = 0.0) -> "Place":
        return cls(frame, (x, y, z, 0.0, 0.0, 0.0, 1.0))


@dataclass(frozen=True, eq=False)
class Triangles:
    """Both arrays are (n, 3, 3), and n is at least 1. Daylight is mixed into the colours."""

    place: Place
    corners: Floats
    colours: Floats


@dataclass(frozen=True, eq=False)
class Arrow:
    place: Place
    ends: Floats  # (2, 3): the tail, then the tip
    thickness: float  # of the shaft
    colour: Colour


Part = Triangles | Arrow
# The width and the length of an arrow's head, in thicknesses of its shaft.
HEAD_WIDTH, HEAD_LENGTH = 2.5, 3.0


def matrix_of(pose: tuple[float, ...]) -> Floats:
    """4 by 4, from x, y, z and a unit quaternion."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Pose((0, 0, 0), pose[3:]).axes, pose[:3]
    return matrix
