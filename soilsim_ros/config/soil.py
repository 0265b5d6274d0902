"""Define the parameters of a soil, `soil.*` or a stratum's, and make the soil that they describe."""

from dataclasses import asdict, replace
from typing import Any

from soilsim_core import Soil
from soilsim_core.limits import SOIL_RANGES
from soilsim_core.soil import PRESETS
from soilsim_ros.config.parameter_types import Parameter, Real, Text
from soilsim_ros.errors import blaming_parameter

# By the core's name for each.
_PROPERTIES = (
    ("repose_angle", "The steepest slope of loose soil.", "rad"),
    ("density", "Of the bank, which is undisturbed soil.", "kg/m3"),
    ("friction_angle", "Within the bank.", "rad"),
    ("cohesion", "Of the bank.", "Pa"),
    ("tool_friction", "The friction angle between soil and steel.", "rad"),
    ("swell", "Loose soil takes 1 + swell times the room of the bank.", "fraction"),
    ("compaction", "Pressing packs it up to 1 + compaction times the bank's density.", "fraction"),
)


def soil_names(section: str = "soil") -> set[str]:
    return {each.name for each in (_preset(section), *_properties(section).values())}


def soil_parameters(given: dict[str, Any], section: str = "soil") -> list[Parameter]:
    """The default of each is the value in force."""
    in_force = asdict(read_soil(given, section))
    properties = (replace(each, default=in_force[key]) for key, each in _properties(section).items())
    return [_preset(section), *properties]


def read_soil(given: dict[str, Any], section: str = "soil") -> Soil:
    chosen = {key: each.read(given) for key, each in _properties(section).items() if each.name in given}
    if preset := _preset(section).read(given):
        with blaming_parameter(f"{section}.preset"):
            return replace(Soil.preset(preset), **chosen)
    return Soil(**chosen)


def is_preset(name: str) -> bool:
    try:
        Soil.preset(name)
    except ValueError:
        return False
    return True


def soil_differences(soil: Soil, usual: Soil, section: str) -> list[str]:
    """The parameters that would make `soil` of `usual`, each with its value."""
    return [
        f"{section}.{key} {value:g}" for key, value in asdict(soil).items() if value != getattr(usual, key)
    ]


def _preset(section: str) -> Text:
    """A stratum that is named after a preset has that one by default."""
    description = f"One of {', '.join(PRESETS)}. The other soil parameters override it."
    return Text(f"{section}.preset", description, section if is_preset(section) else "")


def _properties(section: str) -> dict[str, Real]:
    return {
        key: Real(f"{section}.{key}", text, low=SOIL_RANGES[key][0], high=SOIL_RANGES[key][1], unit=unit)
        for key, text, unit in _PROPERTIES
    }
