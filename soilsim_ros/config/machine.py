"""Define the parameters of one driven machine, and read them into its settings."""

from dataclasses import dataclass
from typing import Any

from soilsim_core.limits import DRIVE_RANGES, GEAR_SIZES, MAX_COMMAND
from soilsim_core.machines import PRESETS, MachineModel, Tracks
from soilsim_ros.config.parameter_types import (
    Assignments,
    Choice,
    Parameter,
    Real,
    Text,
    Texts,
    Vector,
    section_values,
)
from soilsim_ros.config.paths import resolve
from soilsim_ros.errors import ParameterError, blaming_parameter

# The sections that have a value for each joint: its range, its unit, and what it is.
_BY_JOINT = {
    "efforts": (DRIVE_RANGES["effort"], "N·m or N", "The most that the joint's drive gives."),
    "speeds": (DRIVE_RANGES["speed"], "rad/s or m/s", "The joint's top speed."),
    "posture": ((-MAX_COMMAND, MAX_COMMAND), "rad or m", "The joint's position at the start."),
}


@dataclass(frozen=True)
class MachineSettings:
    model: MachineModel
    position: list[float]
    heading: float
    frame_prefix: str
    timeout: float


def machine_parameters(name: str, given: dict[str, Any]) -> list[Parameter]:
    """Those that describe the machine exist only if they are given, since its file or preset has the rest."""
    has_tracks = any(key.startswith(f"{name}.tracks.") for key in given)
    sizes = {f"{name}.tracks.{key}" for key in ("length", "width", "gauge") if has_tracks}
    described = [each for each in _description(name, given) if each.name in given.keys() | sizes]
    return [*_placement(name), *described]


def machine_names(name: str, given: dict[str, Any]) -> set[str]:
    return {each.name for each in (*_placement(name), *_description(name, given))}


def read_machine(name: str, given: dict[str, Any], gravity: float) -> MachineSettings:
    values: dict[str, Any] = {}
    for key, value in section_values(machine_parameters(name, given), given).items():
        section, _, inner = key.partition(".")
        values[section] = values.get(section, {}) | {inner: value} if inner else value
    placement = section_values(_placement(name), given)
    arguments = {key: value for key, value in values.items() if key not in placement}
    if ("preset" in arguments) == ("file" in arguments):
        raise ParameterError(f"give one of {name}.file and {name}.preset, which is {' or '.join(PRESETS)}")
    with blaming_parameter(name):
        arguments["package_paths"] = [resolve(each) for each in arguments.get("package_paths", [])]
        arguments["xacro_arguments"] = dict(
            each.split(":=", 1) for each in arguments.get("xacro_arguments", [])
        )
        if "tracks" in arguments:
            arguments["tracks"] = Tracks(**arguments["tracks"])
        if "preset" in arguments:
            model = MachineModel.preset(arguments.pop("preset"), **arguments)
        else:
            model = MachineModel.from_urdf(resolve(arguments.pop("file")), **arguments)
        model.check(gravity)
    placement["frame_prefix"] = placement["frame_prefix"].removeprefix("/")
    return MachineSettings(model, **placement)


class _Prefix(Parameter):
    expected = "text with no spaces, which may be empty"

    def _convert(self, value: object) -> str | None:
        return value if isinstance(value, str) and value == "".join(value.split()) else None


def _placement(name: str) -> list[Parameter]:
    return [
        Vector(f"{name}.position", "Where it stands at the start.", [0.0, 0.0], axes="xy"),
        Real(f"{name}.heading", "Its yaw at the start.", 0.0, low=-7.0, high=7.0, unit="rad"),
        _Prefix(f"{name}.frame_prefix", "Comes before each link's name on TF.", f"{name}/"),
        Real(f"{name}.timeout", "A velocity command lasts this long.", 0.5, low=0.01, high=1e9, unit="s"),
    ]


def _description(name: str, given: dict[str, Any]) -> list[Parameter]:
    def real(key: str, description: str, limits: tuple[float, float], unit: str = "m") -> Real:
        return Real(f"{name}.{key}", description, low=limits[0], high=limits[1], unit=unit)

    by_joint = [
        real(key.removeprefix(f"{name}."), description, limits, unit)
        for section, (limits, unit, description) in _BY_JOINT.items()
        for key in given
        if key.startswith(f"{name}.{section}.")
    ]
    return [
        Choice(f"{name}.preset", "A machine that comes with soilsim.", choices=tuple(PRESETS)),
        Text(f"{name}.file", "A URDF or xacro file."),
        Texts(f"{name}.package_paths", "Folders to look for package:// in, before the ament index."),
        Assignments(f"{name}.xacro_arguments", "For a xacro file."),
        Texts(f"{name}.tools", "The links that dig or carry soil."),
        real("mass", "Of the whole machine, to share out over its links.", DRIVE_RANGES["mass"], "kg"),
        real("tracks.length", "Of each sole, between the axles.", GEAR_SIZES),
        real("tracks.width", "Of each track.", GEAR_SIZES),
        real("tracks.gauge", "Between the tracks' middles.", GEAR_SIZES),
        real("tracks.height", "The diameter of their round ends.", GEAR_SIZES),
        real("tracks.center", "The x of their middle, in the root link.", (-GEAR_SIZES[1], GEAR_SIZES[1])),
        Texts(f"{name}.wheels", "The links that are driven wheels."),
        real("lug_height", "Of the wheels.", (0.0, 1.0)),
        Text(f"{name}.steering", "The joint at which an articulated machine bends."),
        real("max_speed", "Of its belts or its wheels.", DRIVE_RANGES["speed"], "m/s"),
        *by_joint,
    ]
