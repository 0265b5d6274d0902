"""The earthmoving equation in closed form, for a wide blade under level ground.

The simulator tries planes of failure through the real ground instead. This is what it is checked against.
"""

import math
from dataclasses import dataclass

import numpy as np

from ._support.arguments import instance, number
from .limits import MAX_GRAVITY, MIN_GRAVITY
from .soil import EARTH_GRAVITY, Soil

_PLANES = 2000


@dataclass(frozen=True)
class Cut:
    """What the soil does to a blade, in newtons."""

    horizontal: float  # against its advance
    vertical: float  # upwards, with the weight of the soil that lies on the blade
    failure_angle: float  # of the weakest plane, above the horizontal
    n_weight: float
    n_cohesion: float


def earthmoving_equation(
    soil: Soil,
    depth: float,
    width: float,
    rake: float,
    surcharge: float = 0.0,
    gravity: float = EARTH_GRAVITY,
) -> Cut:
    """`rake` is in radians from the ground, so π/2 is upright. `surcharge` is a pressure on the ground.

    >>> soil = Soil(density=1800, friction_angle=math.radians(30), tool_friction=0)
    >>> round(earthmoving_equation(soil, depth=0.3, width=1.0, rake=math.pi / 2).horizontal)
    2384
    """
    instance("soil", soil, Soil)
    depth, width = number("depth", depth, 0.0), number("width", width, 0.0)
    rake, surcharge = number("rake (radians)", rake, 0.01, math.pi), number("surcharge", surcharge, 0.0)
    weight = soil.density * number("gravity (m/s²)", gravity, MIN_GRAVITY, MAX_GRAVITY)
    push = rake + soil.tool_friction
    steepest = math.pi - push - soil.friction_angle
    if steepest <= 0:
        raise ValueError(
            "rake, tool friction and friction angle add up to 180° or more, so no plane can fail"
        )

    plane = np.linspace(0, steepest, _PLANES)[1:-1]
    run, slip = 1 / np.tan(plane), 1 / np.tan(plane + soil.friction_angle)
    drive = math.cos(push) + math.sin(push) * slip
    n_weight, n_cohesion = (1 / math.tan(rake) + run) / (2 * drive), (1 + run * slip) / drive
    pressure = (weight * depth + 2 * surcharge) * n_weight + soil.cohesion * n_cohesion
    weakest = pressure.argmin()
    force = width * depth * float(pressure[weakest])
    factors = (float(values[weakest]) for values in (plane, n_weight, n_cohesion))
    return Cut(force * math.sin(push), -force * math.cos(push), *factors)
