"""The parameters of one body, and the settings that they make."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from soilsim_core import Blade, Bucket, Mesh
from soilsim_ros.parameter_types import (
    Choice,
    Frame,
    Parameter,
    ParameterError,
    Real,
    Text,
    Texts,
    Topic,
    Vector,
    blaming,
)
from soilsim_ros.paths import resolve

_PRISMS: dict[str, type[Bucket | Blade]] = {"bucket": Bucket, "blade": Blade}
_SHAPES = (*_PRISMS, "mesh", "urdf")


@dataclass(frozen=True)
class DescribedLink:
    """A link of a robot description that comes on a topic."""

    link: str
    topic: str
    package_paths: tuple[Path, ...]

    def shape_in(self, description: str) -> Mesh:
        return Mesh.from_urdf_text(description, self.link, package_paths=self.package_paths)


@dataclass(frozen=True)
class BodySettings:
    frame: str
    shape: Mesh | None  # None until its description has come
    source: DescribedLink | None = None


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
    """From values by dotted name, such as `scoop.width`. It reads the files that they name."""
    values = {each.name.partition(".")[2]: each.read(given) for each in body_parameters(body, given)}
    frame, shape = values.pop("frame"), values.pop("shape")
    with blaming(body):
        if shape in _PRISMS:
            return BodySettings(frame, _PRISMS[shape](**values))
        if shape == "mesh":
            return BodySettings(frame, Mesh.load(resolve(values["file"]), values["scale"]))
        link, folders = values["link"], tuple(map(resolve, values["package_paths"]))
        if values["file"]:
            return BodySettings(frame, Mesh.from_urdf(resolve(values["file"]), link, package_paths=folders))
        return BodySettings(frame, None, DescribedLink(link, values["topic"], folders))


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
            Text(f"{body}.file", "A URDF file, to use in place of the topic.", ""),
            Texts(f"{body}.package_paths", "Folders to look for package:// in, before the ament index.", []),
        ]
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
