"""Define the parameters of a soil, `soil.*` or a stratum's, and make the soil that they describe."""

from dataclasses import asdict, replace
from typing import Any

from soilsim_core import Bekker, Soil
from soilsim_core.limits import BEKKER_RANGES, MAX_GRAVITY, MIN_GRAVITY, SOIL_RANGES
from soilsim_core.soil import EARTH_GRAVITY, PRESETS
from soilsim_ros.config.parameter_types import Parameter, Real, Text
from soilsim_ros.errors import blaming_parameter

GRAVITY = Real("gravity", "1.62 on the Moon.", EARTH_GRAVITY, low=MIN_GRAVITY, high=MAX_GRAVITY, unit="m/s2")

# By the core's name for each.
_PROPERTIES = (
    ("repose_angle", "The steepest slope of loose soil.", "rad"),
    ("density", "Of the bank, which is undisturbed soil.", "kg/m3"),
    ("friction_angle", "Within the bank.", "rad"),
    ("cohesion", "Of the bank.", "Pa"),
    ("tool_friction", "The friction angle between soil and steel.", "rad"),
    ("swell", "Loose soil takes 1 + swell times the room of the bank.", "fraction"),
    ("compaction", "Pressing packs it up to 1 + compaction times the bank's density.", "fraction"),
    ("shear_modulus", "The slip in which a wheel or a track gains 63% of its grip.", "m"),
    ("sinkage.n", "A wheel or a track of width b bears (kc / b + kphi) z^n at a sinkage z.", "exponent"),
    ("sinkage.kc", "Bekker's cohesive modulus. Tables in kN need a factor of 1000.", "N/m^(n+1)"),
    ("sinkage.kphi", "Bekker's frictional modulus. Tables in kN need a factor of 1000.", "N/m^(n+2)"),
)
_RANGES = SOIL_RANGES | {f"sinkage.{key}": limits for key, limits in BEKKER_RANGES.items()}


def soil_names(section: str = "soil") -> set[str]:
    return {each.name for each in (_preset(section), *_properties(section).values())}


def soil_parameters(given: dict[str, Any], section: str = "soil") -> list[Parameter]:
    """The default of each is the value in force."""
    soil = read_soil(given, section)
    in_force = _values_of(replace(soil, sinkage=_sinkage_in_force(soil, given)))
    properties = (replace(each, default=in_force[key]) for key, each in _properties(section).items())
    return [_preset(section), *properties]


def read_soil(given: dict[str, Any], section: str = "soil") -> Soil:
    chosen = {key: each.read(given) for key, each in _properties(section).items() if each.name in given}
    sinkage = {key: chosen.pop(f"sinkage.{key}") for key in BEKKER_RANGES if f"sinkage.{key}" in chosen}
    if preset := _preset(section).read(given):
        with blaming_parameter(f"{section}.preset"):
            soil = replace(Soil.preset(preset), **chosen)
    else:
        soil = Soil(**chosen)
    return replace(soil, sinkage=replace(_sinkage_in_force(soil, given), **sinkage)) if sinkage else soil


def is_preset(name: str) -> bool:
    try:
        Soil.preset(name)
    except ValueError:
        return False
    return True


def soil_differences(soil: Soil, usual: Soil, section: str) -> list[str]:
    """The parameters that would make `soil` of `usual`, each with its value."""
    usual_values = _values_of(usual)
    found = [
        f"{section}.{key} {value:g}"
        for key, value in _values_of(soil).items()
        if value != usual_values.get(key)
    ]
    return [*found, f"an estimate for {section}.sinkage"] if usual.sinkage and not soil.sinkage else found


def _values_of(soil: Soil) -> dict[str, float]:
    values = asdict(soil)
    sinkage = values.pop("sinkage") or {}
    return values | {f"sinkage.{key}": value for key, value in sinkage.items()}


def _sinkage_in_force(soil: Soil, given: dict[str, Any]) -> Bekker:
    return soil.sinkage or soil.estimated_sinkage(GRAVITY.read(given))


def _preset(section: str) -> Text:
    """A stratum that is named after a preset has that one by default."""
    description = f"One of {', '.join(PRESETS)}. The other soil parameters override it."
    return Text(f"{section}.preset", description, section if is_preset(section) else "")


def _properties(section: str) -> dict[str, Real]:
    return {
        key: Real(f"{section}.{key}", text, low=_RANGES[key][0], high=_RANGES[key][1], unit=unit)
        for key, text, unit in _PROPERTIES
    }
