"""Describe what the ground is made of, and offer presets of typical soils."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ._support.arguments import instance, number
from .limits import BEKKER_RANGES, MAX_FRICTION_ANGLE, MAX_GRAVITY, MIN_GRAVITY, SOIL_RANGES

EARTH_GRAVITY = 9.81

_UNITS = {
    "repose_angle": "radians",
    "density": "kg/m³",
    "friction_angle": "radians",
    "cohesion": "Pa",
    "tool_friction": "radians",
    "swell": "a fraction",
    "compaction": "a fraction",
    "shear_modulus": "metres",
}


@dataclass(frozen=True)
class Bekker:
    """How soil bears a wheel or a track of width b: at a sinkage z, with (kc / b + kphi) · zⁿ, in SI."""

    n: float
    kc: float
    kphi: float

    def __post_init__(self) -> None:
        for name, limits in BEKKER_RANGES.items():
            object.__setattr__(self, name, number(name, getattr(self, name), *limits))


@dataclass(frozen=True, init=False)
class Soil:
    """Bank soil, which is undisturbed, and the loose soil that it becomes. Angles are in radians.

    >>> Soil.preset("loam").cohesion
    12000.0
    """

    repose_angle: float  # the steepest slope of loose soil
    density: float  # of the bank, in kg/m³
    friction_angle: float  # within the bank; by default the angle of repose
    cohesion: float  # of the bank, in Pa
    tool_friction: float  # between soil and steel
    swell: float  # loose soil takes 1 + swell times the room of the bank
    compaction: float  # pressed soil reaches 1 + compaction times the bank's density; at 0, none compacts
    sinkage: Bekker | None  # under wheels and tracks; None for an estimate from the soil's strength
    shear_modulus: float  # metres that a wheel or a track slips to gain 63% of its grip

    def __init__(
        self,
        repose_angle: float = 0.6,
        density: float = 1600.0,
        friction_angle: float | None = None,
        cohesion: float = 0.0,
        tool_friction: float = 0.3,
        swell: float = 0.0,
        compaction: float = 0.0,
        sinkage: Bekker | None = None,
        shear_modulus: float = 0.02,
    ) -> None:
        self._set(repose_angle=repose_angle, density=density, cohesion=cohesion, swell=swell)
        if friction_angle is None:
            friction_angle = min(self.repose_angle, MAX_FRICTION_ANGLE)
        self._set(friction_angle=friction_angle, tool_friction=tool_friction, compaction=compaction)
        self._set(shear_modulus=shear_modulus)
        if sinkage is not None:
            instance("sinkage", sinkage, Bekker)
        object.__setattr__(self, "sinkage", sinkage)

    @staticmethod
    def preset(name: str) -> Soil:
        """Typical sand, gravel, loam, clay, lunar regolith or rock. `dataclasses.replace` adapts one."""
        instance("name", name, str)
        key = name.strip().lower().replace("_", " ").replace("-", " ")
        if key not in PRESETS:
            raise ValueError(f"there is no soil preset {name!r}; the presets are {list(PRESETS)}")
        return PRESETS[key]

    @property
    def loose_density(self) -> float:
        return self.density / (1 + self.swell)

    def critical_height(self, gravity: float = EARTH_GRAVITY) -> float:
        """The deepest vertical cut in which the bank stands, in metres."""
        gravity = number("gravity (m/s²)", gravity, MIN_GRAVITY, MAX_GRAVITY)
        # Closed forms give from 2.67, with tension cracks, to 3.83 without.
        stability = 3.25 * math.tan(math.pi / 4 + self.friction_angle / 2)
        return stability * self.cohesion / (self.density * gravity)

    def estimated_sinkage(self, gravity: float = EARTH_GRAVITY) -> Bekker:
        """Values with which a strip meets its bearing capacity once it has sunk by a sixth of its width."""
        gravity = number("gravity (m/s²)", gravity, MIN_GRAVITY, MAX_GRAVITY)
        slope = max(math.tan(self.friction_angle), 0.01)
        surcharge = math.exp(math.pi * slope) * (slope + math.hypot(1, slope)) ** 2
        weight = self.density * gravity * (6 * (surcharge + 1) * slope + surcharge)
        return Bekker(1.0, 6 * self.cohesion * (surcharge - 1) / slope, max(weight, 1.0))

    def _set(self, **values: float) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, number(f"{name} ({_UNITS[name]})", value, *SOIL_RANGES[name]))


def _preset(repose: float, density: float, friction: float, *sinkage: float, **others: float) -> Soil:
    """From angles in degrees."""
    return Soil(math.radians(repose), density, math.radians(friction), sinkage=Bekker(*sinkage), **others)


PRESETS = {
    "sand": _preset(34, 1474, 39, 1.1, 990, 1.528e6, swell=0.12, compaction=0.08),
    "gravel": _preset(38, 1474, 44, 1.0, 0, 4e6, swell=0.12, compaction=0.06),
    "loam": _preset(35, 1850, 29, 1.01, 60, 5.88e6, cohesion=12_000, swell=0.25, compaction=0.10),
    "clay": _preset(33, 1950, 3, 0.7, 16_000, 2e6, cohesion=45_000, swell=0.40, compaction=0.06),
    "lunar regolith": _preset(35, 1500, 42, 1.0, 1400, 8.2e5, cohesion=520, swell=0.10, compaction=0.15),
    "rock": _preset(38, 2600, 55, 1.0, 0, 1e9, cohesion=1e7, tool_friction=0.6, swell=0.60, compaction=0.01),
}
