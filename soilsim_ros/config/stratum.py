"""Define the parameters of one stratum, and lay it under whichever site the simulation has."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from soilsim_core import Soil, Stratum, Terrain
from soilsim_core.limits import MAX_STRATUM_DEPTH
from soilsim_ros.config.parameter_types import Parameter, Real, Text, section_values
from soilsim_ros.config.soil import is_preset, read_soil, soil_names, soil_parameters
from soilsim_ros.config.surface_file import SurfaceFile, reading_options
from soilsim_ros.errors import ParameterError, blaming_parameter


@dataclass(frozen=True)
class StratumSettings:
    name: str
    soil: Soil
    depth: float | None  # or else it has a surface
    surface: SurfaceFile | None

    def under(self, site: Terrain) -> Stratum:
        with blaming_parameter(self.name):
            return Stratum(self.soil, self.depth, self.surface.on(site) if self.surface else None)


def stratum_names(stratum: str) -> set[str]:
    """Of a stratum's parameters, wherever it starts."""
    return soil_names(stratum) | {each.name for each in (*_starts(stratum), *reading_options(stratum))}


def stratum_parameters(stratum: str, given: dict[str, Any]) -> list[Parameter]:
    # The default soil is loose sand, which nobody means by a stratum.
    if not (is_preset(stratum) or given.keys() & soil_names(stratum)):
        raise ParameterError(
            f"{stratum}.preset is missing: a stratum needs a preset, or properties of its own"
        )
    return [*soil_parameters(given, stratum), *_start_parameters(stratum, given)]


def read_strata(names: list[str], given: dict[str, Any], site: Terrain | None) -> tuple[StratumSettings, ...]:
    """It reads their files, unless the site has yet to come."""
    strata = tuple(_read_stratum(name, given, site) for name in names)
    depths = [(each.name, each.depth) for each in strata if each.depth is not None]
    for (upper, upper_depth), (lower, lower_depth) in pairwise(depths):
        if lower_depth <= upper_depth:
            raise ParameterError(
                f"{lower}.depth must be over {upper}.depth, which is {upper_depth:g}, not {lower_depth:g}: "
                "list strata from the top down, with the depth of each one's top"
            )
    return strata


def _read_stratum(stratum: str, given: dict[str, Any], site: Terrain | None) -> StratumSettings:
    soil, start = read_soil(given, stratum), section_values(_start_parameters(stratum, given), given)
    if "depth" in start:
        return StratumSettings(stratum, soil, start["depth"], None)
    with blaming_parameter(stratum):
        return StratumSettings(stratum, soil, None, SurfaceFile(site, **start))


def _starts(stratum: str) -> tuple[Parameter, Parameter]:
    return (
        Real(f"{stratum}.depth", "Of its top, under the survey.", low=0.0, high=MAX_STRATUM_DEPTH, unit="m"),
        Text(f"{stratum}.file", "Its top, in any format that terrain.file takes. In a hole, it is absent."),
    )


def _start_parameters(stratum: str, given: dict[str, Any]) -> list[Parameter]:
    """Its depth, or its file with the options that are given."""
    depth, file = _starts(stratum)
    options = [each for each in reading_options(stratum) if each.name in given]
    if file.name in given:
        if depth.name in given:
            raise ParameterError(f"{depth.name} and {file.name} each say where the stratum starts: keep one")
        return [file, *options]
    if options:
        raise ParameterError(f"{options[0].name} is for reading {file.name}, which is not set")
    if depth.name not in given:
        raise ParameterError(f"{depth.name} or {file.name} must say where the stratum starts")
    return [depth]
