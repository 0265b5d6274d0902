"""Define the parameters `soil.*`, and make the soil that they describe."""

from dataclasses import asdict, replace
from typing import Any

from soilsim_core import Soil
from soilsim_core.limits import SOIL_RANGES
from soilsim_core.soil import PRESETS
from soilsim_ros.config.parameter_types import Parameter, Real, Text
from soilsim_ros.errors import blaming_parameter

_PRESET = Text("soil.preset", f"One of {', '.join(PRESETS)}. The other soil parameters override it.", "")
# By the core's name for each.
_PROPERTIES = {
    key: Real(f"soil.{key}", description, low=SOIL_RANGES[key][0], high=SOIL_RANGES[key][1], unit=unit)
    for key, description, unit in (
        ("repose_angle", "The steepest slope of loose soil.", "rad"),
        ("density", "Of the bank, which is undisturbed soil.", "kg/m3"),
        ("friction_angle", "Within the bank.", "rad"),
        ("cohesion", "Of the bank.", "Pa"),
        ("tool_friction", "The friction angle between soil and steel.", "rad"),
        ("swell", "Loose soil takes 1 + swell times the room of the bank.", "fraction"),
    )
}
SOIL_NAMES = {parameter.name for parameter in (_PRESET, *_PROPERTIES.values())}


def soil_parameters(given: dict[str, Any]) -> list[Parameter]:
    """The default of each is the value in force."""
    in_force = asdict(read_soil(given))
    return [_PRESET, *(replace(each, default=in_force[key]) for key, each in _PROPERTIES.items())]


def read_soil(given: dict[str, Any]) -> Soil:
    chosen = {key: each.read(given) for key, each in _PROPERTIES.items() if each.name in given}
    if preset := _PRESET.read(given):
        with blaming_parameter(_PRESET.name):
            return replace(Soil.preset(preset), **chosen)
    return Soil(**chosen)
