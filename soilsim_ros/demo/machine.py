"""Model the demo excavator, a 20-tonne backhoe. In each link's frame, x runs along the link."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from soilsim_ros.drawing.shading import Colour
from soilsim_ros.drawing.surface import Floats
from soilsim_ros.tf.transform import Transform

PLACE_ON_SITE = Transform(-4.4, -1.8, 0.0)
BOOM_FOOT = (0.2, 1.8)  # ahead of the swing axis, and above the ground
BOOM_LENGTH = 5.7
ARM_LENGTH = 2.9
TEETH = (1.4, -1.0)  # x and z in bucket_link, as in config/soilsim.yaml

_YELLOW = (0.96, 0.70, 0.10)
_DARK = (0.17, 0.17, 0.19)
_GLASS = (0.36, 0.50, 0.60)


class Posture(NamedTuple):
    """What an operator thinks in."""

    reach: float  # of the teeth from the swing axis
    height: float  # of the teeth
    pitch: float  # of the bucket's floor: positive lowers the teeth
    swing: float = 0.0


class Part(NamedTuple):
    name: str
    link: str
    colour: Colour
    triangles: Floats  # (n, 3, 3)


def joint_transforms(posture: Posture) -> list[tuple[str, str, Transform]]:
    """Parent, child and transform of each moving link."""
    cos, sin = math.cos(posture.pitch), math.sin(posture.pitch)
    # The bucket's hinge, seen from the boom's foot. The teeth point back at the machine.
    ahead = posture.reach + TEETH[0] * cos + TEETH[1] * sin - BOOM_FOOT[0]
    above = posture.height + TEETH[0] * sin - TEETH[1] * cos - BOOM_FOOT[1]
    distance = math.hypot(ahead, above)
    boom = math.atan2(above, ahead) + _angle_between(BOOM_LENGTH, distance, opposite=ARM_LENGTH)
    arm = boom + _angle_between(BOOM_LENGTH, ARM_LENGTH, opposite=distance) - math.pi
    return [
        ("base_link", "cab_link", _yaw(posture.swing)),
        ("cab_link", "boom_link", Transform(BOOM_FOOT[0], 0.0, BOOM_FOOT[1]) @ _pitch(-boom)),
        ("boom_link", "arm_link", Transform(BOOM_LENGTH) @ _pitch(boom - arm)),
        ("arm_link", "bucket_link", Transform(ARM_LENGTH) @ _pitch(arm - posture.pitch) @ _yaw(math.pi)),
    ]


def parts() -> list[Part]:
    """All but the bucket, which the node draws."""
    track = [
        (-1.9, 0.0),
        (1.9, 0.0),
        (2.2, 0.3),
        (2.2, 0.6),
        (1.9, 0.9),
        (-1.9, 0.9),
        (-2.2, 0.6),
        (-2.2, 0.3),
    ]
    frame = [(-0.9, 0.4), (0.9, 0.4), (0.7, 1.1), (-0.7, 1.1)]
    engine = [(-2.7, 1.1), (-0.6, 1.1), (-0.6, 2.2), (-2.4, 2.2), (-2.7, 1.9)]
    deck = [(-0.6, 1.1), (1.3, 1.1), (1.3, 1.7), (-0.6, 1.7)]
    windows = [(-0.55, 1.7), (1.25, 1.7), (0.9, 2.9), (-0.55, 2.9)]
    roof = [(-0.6, 2.9), (1.0, 2.9), (0.95, 3.0), (-0.6, 3.0)]
    boom = [(2.4, 0.65), (0.0, -0.2), (-0.15, 0.15), (2.2, 1.35), (2.8, 1.35), (5.85, 0.15), (5.7, -0.15)]
    arm = [(-0.8, 0.25), (0.0, -0.2), (2.95, -0.1), (2.95, 0.12), (0.1, 0.45)]
    prisms = [
        ("left track", "base_link", _DARK, track, (0.8, 1.4)),
        ("right track", "base_link", _DARK, track, (-1.4, -0.8)),
        ("frame", "base_link", _DARK, frame, (-0.8, 0.8)),
        ("engine", "cab_link", _YELLOW, engine, (-1.35, 1.35)),
        ("deck", "cab_link", _YELLOW, deck, (-1.35, 1.35)),
        ("windows", "cab_link", _GLASS, windows, (0.4, 1.3)),
        ("roof", "cab_link", _YELLOW, roof, (0.35, 1.35)),
        ("boom", "boom_link", _YELLOW, boom, (-0.26, 0.26)),
        ("arm", "arm_link", _YELLOW, arm, (-0.18, 0.18)),
    ]
    return [
        Part(name, link, colour, _prism(outline, *sides)) for name, link, colour, outline, sides in prisms
    ]


def _prism(outline: list[tuple[float, float]], right: float, left: float) -> Floats:
    """An outline in x and z, all in sight of its first corner, drawn out from y = right to y = left."""
    near, far = ([(x, y, z) for x, z in outline] for y in (right, left))
    triangles = []
    for a, b in pairwise(range(1, len(outline))):
        triangles += [(near[0], near[a], near[b]), (far[0], far[b], far[a])]
    for a, b in pairwise(range(-1, len(outline))):
        triangles += [(near[a], far[a], far[b]), (near[a], far[b], near[b])]
    return np.array(triangles)


def _angle_between(a: float, b: float, *, opposite: float) -> float:
    return math.acos((a**2 + b**2 - opposite**2) / (2 * a * b))


def _pitch(angle: float) -> Transform:
    return Transform(qy=math.sin(angle / 2), qw=math.cos(angle / 2))


def _yaw(angle: float) -> Transform:
    return Transform(qz=math.sin(angle / 2), qw=math.cos(angle / 2))
