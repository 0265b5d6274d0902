"""Define the parameters of one lidar or depth camera, and read them into its settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from soilsim_core import DepthCamera, Lidar, Pose
from soilsim_core.limits import CAMERA_VIEWS, LIDAR_VIEWS, MAX_SENSOR_RANGE, MAX_SENSOR_SIDE, SENSOR_RATES
from soilsim_ros.config.machine import MachineSettings
from soilsim_ros.config.parameter_types import (
    Angles,
    Choice,
    Flag,
    Frame,
    Integer,
    Parameter,
    Real,
    Text,
    Vector,
    section_values,
)
from soilsim_ros.errors import ParameterError, blaming_parameter
from soilsim_ros.tf.transform import Transform

SENSOR_TYPES: dict[str, type[Lidar | DepthCamera]] = {"lidar": Lidar, "depth_camera": DepthCamera}
_OPTICAL = Transform(0.0, 0.0, 0.0, -0.5, 0.5, -0.5, 0.5)  # z ahead, x to the right and y down: REP 103


@dataclass(frozen=True)
class SensorSettings:
    sensor: Lidar | DepthCamera
    frame: str  # of what carries it
    frame_id: str  # its own, which is `frame` if it needs no other
    blocking: bool
    organized: bool = False

    @property
    def message_frame(self) -> str:
        return f"{self.frame_id}_optical_frame" if isinstance(self.sensor, DepthCamera) else self.frame_id

    @property
    def static_links(self) -> list[tuple[str, str, Transform]]:
        """The parent, the child and the transform of each link that it adds to TF."""
        mount = self.frame, self.frame_id, Transform.of(self.sensor.mount)
        optical = self.frame_id, self.message_frame, _OPTICAL
        return [link for link in (mount, optical) if link[0] != link[1]]


def sensor_parameters(name: str, given: dict[str, Any], seed: int) -> list[Parameter]:
    """Those of the type that `given` chooses. Refuses one that belongs to the other type."""
    choice = _type_choice(name)
    kind = choice.read(given)
    parameters = [choice, *_placement(name, given), *_shared(name, seed), *_of_type(kind, name)]
    for other in SENSOR_TYPES:
        for each in _of_type(other, name):
            if each.name in given and each.name not in {parameter.name for parameter in parameters}:
                raise ParameterError(f"{each.name} is for type {other}, but {choice.name} is {kind}")
    return parameters


def sensor_names(name: str) -> set[str]:
    """Of a sensor's parameters, whatever its type."""
    of_types = (each for kind in SENSOR_TYPES for each in _of_type(kind, name))
    parameters = _type_choice(name), *_frames(name), *_mount(name), *_shared(name, 0), *of_types
    return {each.name for each in parameters}


def read_sensors(
    names: list[str],
    given: dict[str, Any],
    seed: int,
    frames: Mapping[str, str],
    machines: Mapping[str, MachineSettings],
) -> dict[str, SensorSettings]:
    """`seed` is for those that have none. `frames` gives the owner of each that they must not publish."""
    sensors = {name: _read_sensor(name, given, seed, machines) for name in names}
    owners = dict(frames)
    for name, machine in machines.items():
        owners |= {machine.frame_prefix + link.name: name for link in machine.model.links}
    for name, settings in sensors.items():
        for _, frame, _ in settings.static_links:
            if owners.setdefault(frame, name) != name:
                raise ParameterError(
                    f"{owners[frame]} and {name} both have the frame {frame}: set {name}.frame_id"
                )
    parents = {child: [parent] for each in sensors.values() for parent, child, _ in each.static_links}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise ParameterError(f"sensors are mounted on each other: {' on '.join(error.args[1])}") from None
    return sensors


def _read_sensor(
    name: str, given: dict[str, Any], seed: int, machines: Mapping[str, MachineSettings]
) -> SensorSettings:
    values = section_values(sensor_parameters(name, given, seed), given)
    frame = values.pop("frame", None) or _link_frame(
        name, values.pop("machine"), values.get("link"), machines
    )
    offset, rpy = values.pop("offset"), values.pop("rpy")
    has_mount = any([*offset, *rpy])
    frame_id = values.pop("frame_id", name if has_mount else frame)
    if has_mount and frame_id == frame:
        raise ParameterError(
            f"{name}.offset and {name}.rpy would put the frame {frame} in itself: "
            f"set {name}.frame to what carries the sensor, or {name}.frame_id to a new frame"
        )
    if math.hypot(*offset) > MAX_SENSOR_RANGE:
        raise ParameterError(
            f"{name}.offset must be within {MAX_SENSOR_RANGE:g} m of the frame, not {offset}"
        )
    if max(map(abs, rpy)) > 7:
        raise ParameterError(f"{name}.rpy must be from -7 to 7 (rad), not {rpy}. Is it in degrees?")
    options = {key: values.pop(key) for key in ("blocking", "organized") if key in values}
    with blaming_parameter(name):
        sensor = SENSOR_TYPES[values.pop("type")](mount=Pose.from_angles(offset, *rpy), **values)
    return SensorSettings(sensor, frame, frame_id, **options)


def _link_frame(name: str, machine: str, link: str | None, machines: Mapping[str, MachineSettings]) -> str:
    if machine not in machines:
        raise ParameterError(
            f"{name}.machine: '{machine}' is not in machines, which is [{', '.join(machines)}]"
        )
    links = [each.name for each in machines[machine].model.links]
    if link and link not in links:
        raise ParameterError(f"{name}.link: {machine} has no link '{link}' (links: {', '.join(links)})")
    return machines[machine].frame_prefix + (link or links[0])


def _type_choice(name: str) -> Choice:
    return Choice(f"{name}.type", "The kind of sensor.", choices=tuple(SENSOR_TYPES))


def _placement(name: str, given: dict[str, Any]) -> list[Parameter]:
    """Of the frames, only `frame` has a default that is known before the machines are read."""
    frame, machine, link, frame_id = _frames(name)
    if machine.name in given and frame.name in given:
        raise ParameterError(f"give {frame.name} or {machine.name}, not both")
    if link.name in given and machine.name not in given:
        raise ParameterError(f"{link.name} is for a driven machine: set {machine.name}, or use {frame.name}")
    optional = [each for each in (link, frame_id) if each.name in given]
    return [machine if machine.name in given else frame, *optional, *_mount(name)]


def _frames(name: str) -> list[Parameter]:
    return [
        Frame(f"{name}.frame", "The TF frame that carries it.", name),
        Text(f"{name}.machine", "The driven machine that carries it, in place of a frame."),
        Text(f"{name}.link", "The link of that machine. By default it is the root."),
        Frame(f"{name}.frame_id", "The sensor's own frame, which the node publishes."),
    ]


def _mount(name: str) -> list[Parameter]:
    return [
        Vector(f"{name}.offset", "Where it is on what carries it.", [0.0] * 3, axes="xyz"),
        Angles(
            f"{name}.rpy",
            "How it is turned there, as in a URDF. Unturned, it looks along x, with z up.",
            [0.0] * 3,
        ),
    ]


def _shared(name: str, seed: int) -> list[Parameter]:
    def length(key: str, description: str) -> Real:
        return Real(
            f"{name}.{key}", description, getattr(Lidar, key), low=0.0, high=MAX_SENSOR_RANGE, unit="m"
        )

    slowest, fastest = SENSOR_RATES
    return [
        length("min_range", "It sees through all that is nearer."),
        length("max_range", "It has no return from further away."),
        length("noise", "The standard deviation of each range or depth."),
        Integer(f"{name}.seed", "Of the noise.", seed, low=0, high=2**63 - 1),
        Real(f"{name}.rate", "Of its readings.", Lidar.rate, low=slowest, high=fastest, unit="Hz"),
        Flag(f"{name}.blocking", "Hold up the steps until each reading is out, and so skip none.", False),
    ]


def _of_type(kind: str, name: str) -> list[Parameter]:
    defaults = SENSOR_TYPES[kind]

    def count(key: str, description: str) -> Integer:
        return Integer(f"{name}.{key}", description, getattr(defaults, key), low=1, high=MAX_SENSOR_SIDE)

    def view(description: str, limits: tuple[float, float]) -> Real:
        low, high = limits
        return Real(
            f"{name}.field_of_view", description, defaults.field_of_view, low=low, high=high, unit="rad"
        )

    if defaults is DepthCamera:
        return [
            count("width", "In pixels."),
            count("height", "In pixels."),
            view("Across its width.", CAMERA_VIEWS),
        ]
    return [
        count("rings", "The beams, one above another."),
        count("columns", "The firings in a turn."),
        Vector(
            f"{name}.elevations",
            "The rings are spread evenly between these.",
            list(Lidar.elevations),
            axes=("lowest", "highest"),
            unit="rad",
        ),
        view("About its z axis, centred on x.", LIDAR_VIEWS),
        Flag(f"{name}.organized", "Publish a row for each ring, with NaN for no return.", False),
    ]
