"""Define the general parameters, gather those of each section, and read them all into `Settings`."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from soilsim_core import Soil, Terrain, check_fits
from soilsim_core.limits import MAX_STRATA
from soilsim_core.machines import PRESETS
from soilsim_ros.config import saves
from soilsim_ros.config.body import BodySettings, body_parameters, possible_names, read_body
from soilsim_ros.config.clock import CLOCK_PARAMETERS, ClockSettings, read_clock
from soilsim_ros.config.design import DESIGN_NAMES, Design, design_parameters, read_design
from soilsim_ros.config.link_shapes import with_link_shapes
from soilsim_ros.config.machine import MachineSettings, machine_names, machine_parameters, read_machine
from soilsim_ros.config.maps import MAP_NAMES, MAP_PARAMETERS, MapSettings, read_maps
from soilsim_ros.config.parameter_types import Frame, Integer, Names, Parameter, Real, Text
from soilsim_ros.config.paths import resolve
from soilsim_ros.config.sensor import (
    SENSOR_TYPES,
    SensorSettings,
    read_sensors,
    sensor_names,
    sensor_parameters,
)
from soilsim_ros.config.site import SITE_NAMES, Survey, read_site, site_parameters
from soilsim_ros.config.soil import GRAVITY, read_soil, soil_names, soil_parameters
from soilsim_ros.config.stratum import StratumSettings, read_strata, stratum_names, stratum_parameters
from soilsim_ros.errors import ParameterError, blaming_parameter
from soilsim_ros.tf.motion import MotionLimits

BODIES = Names("bodies", "The tools. Each name has a section of parameters of its own.", [])
STRATA = Names("strata", "The soils under the top one, from the top down. Each name has a section.", [])
MACHINES = Names("machines", "The driven machines. Each name has a section.", [])
SENSORS = Names("sensors", "The lidars and depth cameras. Each name has a section.", [])
SEED = Integer("seed", "One seed and one set of transforms give one result.", 0, low=0, high=2**63 - 1)
GENERAL = (
    Frame("frame_id", "The frame that the site is fixed in, with z up.", "map"),
    GRAVITY,
    SEED,
    Real(
        "max_speed",
        "A body that moves faster jumps, and cuts nothing.",
        15.0,
        low=0.001,
        high=1e9,
        unit="m/s",
    ),
    Real("max_gap", "A body jumps across a longer silence on TF.", 1.0, low=0.001, high=1e6, unit="s"),
    Real("max_noise", "The most noise to filter out of a link on TF.", 0.05, low=0.0, high=1.0, unit="m"),
    Real("rates.step", "How often to step and publish ~/state.", 100.0, low=1.0, high=1000.0, unit="Hz"),
    Real("rates.body_soil", "The highest rate of ~/body_soil.", 30.0, low=0.01, high=1000.0, unit="Hz"),
    Real("rates.map", "The highest rate of each map and of ~/markers.", 5.0, low=0.01, high=100.0, unit="Hz"),
    Text("save_folder", "The one folder that ~/save and ~/load reach.", saves.default_folder()),
    BODIES,
    STRATA,
    MACHINES,
    SENSORS,
    *CLOCK_PARAMETERS,
)
SECTIONS = {"terrain", "soil", "maps", "design", *(parameter.name.partition(".")[0] for parameter in GENERAL)}
_LONGEST_NAME = 100  # of a machine or a sensor: it is part of its topics' names
_SHORTHANDS = {"terrain": "terrain.file", "design": "design.file", "soil": "soil.preset"}


@dataclass(frozen=True)
class Settings:
    frame_id: str
    terrain: Terrain | None  # None if it comes on a topic
    survey: Survey | None  # None for level ground
    design: Design | None
    maps: MapSettings
    soil: Soil
    strata: tuple[StratumSettings, ...]
    gravity: float
    seed: int
    limits: MotionLimits
    max_noise: float
    bodies: dict[str, BodySettings]
    machines: dict[str, MachineSettings]
    sensors: dict[str, SensorSettings]
    clock: ClockSettings
    save_folder: Path
    step_rate: float
    body_soil_rate: float
    map_rate: float


def parameters_for(given: dict[str, Any]) -> list[Parameter]:
    """Every parameter that exists, with the site and the sections that `given` chooses."""
    of_bodies = (each for body in _body_names(given) for each in body_parameters(body, given))
    of_site = (*soil_parameters(given), *site_parameters(given), *MAP_PARAMETERS, *design_parameters(given))
    of_strata = (each for stratum in _stratum_names(given) for each in stratum_parameters(stratum, given))
    of_machines = (each for machine in _machine_names(given) for each in machine_parameters(machine, given))
    seed = SEED.read(given)
    of_sensors = (each for sensor in _sensor_names(given) for each in sensor_parameters(sensor, given, seed))
    return [*GENERAL, *of_site, *of_strata, *of_bodies, *of_machines, *of_sensors]


def read_settings(given: dict[str, Any]) -> Settings:
    """Check values given by dotted name, such as `terrain.size`, add the defaults, and read any files."""
    # Before the values, since a misspelt name also leaves one missing.
    _refuse_unknown(given)
    values = {parameter.name: parameter.read(given) for parameter in parameters_for(given)}
    bodies = with_link_shapes({name: read_body(name, given) for name in values["bodies"]})
    maps = read_maps(given)
    terrain, survey = read_site(given)
    for name, body in bodies.items():
        if body.shape and terrain:
            with blaming_parameter(name):
                check_fits(body.shape, terrain)
    with blaming_parameter("save_folder"):
        save_folder = resolve(values["save_folder"])
    machines = _read_machines(given, values["gravity"])
    frames = {body.frame: name for name, body in bodies.items()} | {values["frame_id"]: "the site"}
    return Settings(
        frame_id=values["frame_id"],
        terrain=terrain,
        survey=survey,
        design=read_design(given, terrain),
        maps=maps,
        soil=read_soil(given),
        strata=read_strata(values["strata"], given, terrain),
        gravity=values["gravity"],
        seed=values["seed"],
        limits=MotionLimits(values["max_speed"], values["max_gap"]),
        max_noise=values["max_noise"],
        bodies=bodies,
        machines=machines,
        sensors=read_sensors(values["sensors"], given, values["seed"], frames, machines),
        clock=read_clock(given),
        save_folder=save_folder,
        step_rate=values["rates.step"],
        body_soil_rate=values["rates.body_soil"],
        map_rate=values["rates.map"],
    )


def check_body_name(name: str) -> None:
    if not (name.isascii() and name.isidentifier()):
        raise ParameterError(
            f"a body's name is letters, digits and _, and starts with no digit: not {name!r}"
        )
    if name in SECTIONS:
        raise ParameterError(f"bodies: '{name}' is the name of a parameter, so a body cannot have it")


def _body_names(given: dict[str, Any]) -> list[str]:
    names: list[str] = BODIES.read(given)
    for name in names:
        check_body_name(name)
    return names


def _stratum_names(given: dict[str, Any]) -> list[str]:
    names: list[str] = STRATA.read(given)
    if len(names) > MAX_STRATA:
        raise ParameterError(f"strata has {len(names)} names, and the limit is {MAX_STRATA}")
    for name in names:
        if name in SECTIONS or name in _body_names(given):
            other = "parameter" if name in SECTIONS else "body"
            raise ParameterError(f"strata: '{name}' is the name of a {other}, so a stratum cannot have it")
    return names


def _machine_names(given: dict[str, Any]) -> list[str]:
    taken = {*_body_names(given), *_stratum_names(given)}
    return _new_names(MACHINES, given, taken, "a parameter, a body or a stratum")


def _sensor_names(given: dict[str, Any]) -> list[str]:
    taken = {*_body_names(given), *_stratum_names(given), *_machine_names(given)}
    return _new_names(SENSORS, given, taken, "a parameter, a body, a stratum or a machine")


def _new_names(listing: Names, given: dict[str, Any], taken: set[str], owners: str) -> list[str]:
    names: list[str] = listing.read(given)
    for name in names:
        if name in SECTIONS | taken:
            raise ParameterError(f"{listing.name}: '{name}' is the name of {owners} already")
        if len(name) > _LONGEST_NAME:
            raise ParameterError(
                f"{listing.name}: a name may have {_LONGEST_NAME} characters, not {len(name)}"
            )
    return names


def _read_machines(given: dict[str, Any], gravity: float) -> dict[str, MachineSettings]:
    machines = {name: read_machine(name, given, gravity) for name in _machine_names(given)}
    owners: dict[str, str] = {}
    for name, machine in machines.items():
        for frame in (machine.frame_prefix + link.name for link in machine.model.links):
            if owners.setdefault(frame, name) != name:
                raise ParameterError(
                    f"{owners[frame]} and {name} both have the frame {frame}: set frame_prefix"
                )
    return machines


def _refuse_unknown(given: dict[str, Any]) -> None:
    bodies, strata, machines = _body_names(given), _stratum_names(given), _machine_names(given)
    sensors = _sensor_names(given)
    listed = {*SECTIONS, *bodies, *strata, *machines, *sensors}
    known = SITE_NAMES.union(
        soil_names(),
        MAP_NAMES,
        DESIGN_NAMES,
        (parameter.name for parameter in GENERAL),
        *map(possible_names, bodies),
        *map(stratum_names, strata),
        *(machine_names(machine, given) for machine in machines),
        *map(sensor_names, sensors),
    )
    # A misspelt `bodies` comes first: it makes every body's section unknown too.
    for name in sorted(given.keys() - known, key=lambda name: ("." in name, name)):
        section = name.partition(".")[0]
        close = get_close_matches(name, known, n=1)
        is_unlisted = section.isidentifier() and section not in listed
        is_a_machines = given.get(f"{section}.preset") in [*PRESETS] or f"{section}.tools" in given
        # Either kind of section may have a file, so its other names tell which it is.
        if is_unlisted and is_a_machines:
            hint = f": '{section}' is not in machines, which is [{', '.join(machines)}]"
        elif is_unlisted and given.get(f"{section}.type") in [*SENSOR_TYPES]:
            hint = f": '{section}' is not in sensors, which is [{', '.join(sensors)}]"
        elif is_unlisted and given.keys() & {f"{section}.depth", f"{section}.preset"}:
            hint = f": '{section}' is not in strata, which is [{', '.join(strata)}]"
        elif is_unlisted and name in possible_names(section):
            hint = f": '{section}' is not in bodies, which is [{', '.join(bodies)}]"
            if name in stratum_names(section):
                hint += ", nor in strata"
        elif section in (STRATA.name, SENSORS.name):
            hint = f": {section} is a list of names, and each has a section beside it, as bodies do"
        elif name in _SHORTHANDS:
            hint = f": did you mean {_SHORTHANDS[name]}?"
        else:
            hint = f": did you mean {close[0]}?" if close else ""
        raise ParameterError(f"unknown parameter {name}{hint}")
