"""The parameters `soil.*`, and the soil that they make."""

from dataclasses import asdict, replace
from typing import Any

from soilsim_core import Soil
from soilsim_core.limits import MAX_FRICTION_ANGLE, MAX_REPOSE_ANGLE, MIN_REPOSE_ANGLE
from soilsim_core.soil import PRESETS
from soilsim_ros.config.parameter_types import Parameter, Real, Text
from soilsim_ros.errors import blaming

_PRESET = Text("soil.preset", f"One of {', '.join(PRESETS)}. The other soil parameters override it.", "")
# By the core's name for each.
_PROPERTIES = {
    key: Real(f"soil.{key}", description, low=low, high=high, unit=unit)
    for key, description, low, high, unit in (
        ("repose_angle", "The steepest slope of loose soil.", MIN_REPOSE_ANGLE, MAX_REPOSE_ANGLE, "rad"),
        ("density", "Of the bank, which is undisturbed soil.", 50.0, 10_000.0, "kg/m3"),
        ("friction_angle", "Within the bank.", 0.0, MAX_FRICTION_ANGLE, "rad"),
        ("cohesion", "Of the bank.", 0.0, 1e7, "Pa"),
        ("tool_friction", "The friction angle between soil and steel.", 0.0, MAX_FRICTION_ANGLE, "rad"),
        ("swell", "Loose soil takes 1 + swell times the room of the bank.", 0.0, 1.0, "fraction"),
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
        with blaming(_PRESET.name):
            return replace(Soil.preset(preset), **chosen)
    return Soil(**chosen)
