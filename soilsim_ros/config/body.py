"""Define the parameters of one body, and read them into its settings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from soilsim_core import Blade, Bucket, Mesh
from soilsim_core.urdf import GEOMETRIES, Description
from soilsim_ros.config.gear import GEAR, gear_parameters, read_gear
from soilsim_ros.config.parameter_types import (
    Assignments,
    Choice,
    Frame,
    Parameter,
    Real,
    Text,
    Texts,
    Topic,
    Vector,
    section_values,
)
from soilsim_ros.config.paths import resolve
from soilsim_ros.errors import ParameterError, blaming_parameter
from soilsim_ros.tf.transform import Transform

_PRISMS: dict[str, type[Bucket | Blade]] = {"bucket": Bucket, "blade": Blade}
_SHAPES = (*_PRISMS, *GEAR, "mesh", "urdf")


@dataclass(frozen=True)
class DescribedLink:
    """A link of a robot description, which is in a file or comes on a topic."""

    link: str
    topic: str
    file: Path | None  # in place of the topic
    package_paths: tuple[Path, ...]
    geometry: str
    exclude: tuple[str, ...]


@dataclass(frozen=True)
class BodySettings:
    frame: str
    shape: Mesh | None  # for a link, None until `with_link_shapes` has had its description
    urdf: DescribedLink | None = None
    description: Description | None = None
    other_bodies: frozenset[str] = frozenset()  # fixed links that the shape lacks, since they are bodies too
    mount: Transform | None = None  # the shape's pose in the frame, if the two differ

    @property
    def source(self) -> DescribedLink | None:
        """The link, if its description comes on a topic."""
        return self.urdf if self.urdf and not self.urdf.file else None


def body_parameters(body: str, given: dict[str, Any]) -> list[Parameter]:
    """Those of the shape that `given` chooses. Refuses one that belongs to another shape."""
    choice = _shape_choice(body)
    shape = choice.read(given)
    parameters = _parameters_of(shape, body, given)
    for name in sorted(given.keys() & possible_names(body) - {each.name for each in parameters}):
        owners = [other for other in _SHAPES if name in _names_of(other, body)]
        default = "" if choice.name in given else " by default"
        raise ParameterError(
            f"{name} is for shape {' or '.join(owners)}, but {choice.name} is {shape}{default}"
        )
    return parameters


def possible_names(body: str) -> set[str]:
    """Of a body's parameters, whatever its shape."""
    return {name for shape in _SHAPES for name in _names_of(shape, body)}


def read_body(body: str, given: dict[str, Any]) -> BodySettings:
    """From values by dotted name, such as `scoop.width`. A link gets its shape from `with_link_shapes`."""
    values = section_values(body_parameters(body, given), given)
    frame, shape = values.pop("frame"), values.pop("shape")
    with blaming_parameter(body):
        if shape in _PRISMS:
            return BodySettings(frame, _PRISMS[shape](**values))
        if shape in GEAR:
            gear, mount = read_gear(shape, **values)
            return BodySettings(frame, gear, mount=mount)
        if shape == "mesh":
            return BodySettings(frame, Mesh.load(resolve(values["file"]), values["scale"]))
        file = resolve(values["file"]) if values["file"] else None
        folders = tuple(map(resolve, values["package_paths"]))
        link = DescribedLink(
            values["link"], values["topic"], file, folders, values["geometry"], tuple(values["exclude"])
        )
        arguments = dict(each.split(":=", 1) for each in values["xacro_arguments"])
        if arguments and not file:
            raise ValueError(f"xacro_arguments are for a file, but {body}.file is not set")
        return BodySettings(frame, None, link, Description.load(file, folders, arguments) if file else None)


def _shape_choice(body: str) -> Choice:
    return Choice(
        f"{body}.shape", "The kind of tool, or where its steel comes from.", "urdf", choices=_SHAPES
    )


def _names_of(shape: str, body: str) -> set[str]:
    return {parameter.name for parameter in _parameters_of(shape, body, {})}


def _parameters_of(shape: str, body: str, given: dict[str, Any]) -> list[Parameter]:
    # A link's geometry is in the link's frame, so either name gives the other.
    link = Text(f"{body}.link", "The link whose geometry is the tool.", body)
    frame = Frame(f"{body}.frame", "The TF frame that the tool is fixed in.", link.read(given))
    shared = [frame, _shape_choice(body)]
    if shape == "urdf":
        return [
            *shared,
            replace(link, default=frame.read(given).rpartition("/")[2]),  # less any frame_prefix
            Topic(f"{body}.topic", "Where the robot description comes.", "robot_description"),
            Text(f"{body}.file", "A URDF or xacro file, to use in place of the topic.", ""),
            Texts(f"{body}.package_paths", "Folders to look for package:// in, before the ament index.", []),
            Assignments(f"{body}.xacro_arguments", "For a xacro file.", []),
            Choice(f"{body}.geometry", "auto takes the one that can hold soil.", "auto", choices=GEOMETRIES),
            Texts(f"{body}.exclude", "Links that are fixed to the tool, but are no part of it.", []),
        ]
    if shape in GEAR:
        return [*shared, *gear_parameters(shape, body)]
    if shape == "mesh":
        return [
            *shared,
            Text(f"{body}.file", "An STL, OBJ, DAE or GLB file."),
            Real(f"{body}.scale", "0.001 for a file in millimetres.", 1.0, low=1e-6, high=1e6, unit="factor"),
        ]
    return [
        *shared,
        Vector(f"{body}.joint", "A bucket's hinge, or where a blade's two plates meet.", axes="xyz"),
        Vector(f"{body}.base", "Where a bucket's floor meets its back, or a blade's top.", axes="xyz"),
        Vector(f"{body}.teeth", "The middle of the cutting edge.", axes="xyz"),
        Real(f"{body}.width", "Across the plane of joint, base and teeth.", low=0.001, high=100.0, unit="m"),
    ]
