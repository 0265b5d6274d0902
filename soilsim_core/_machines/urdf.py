"""The geometry of one link of a URDF."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ..limits import MAX_COORDINATE
from . import primitives
from .limits import MIN_PART_SIZE, MIN_TOOL_SIZE, check_count, check_size
from .mesh_files import read_mesh
from .reading import blaming, xml_root
from .triangles import Triangles, joined, transformed

_EXPAND = "expand it first, with: xacro robot.urdf.xacro -o robot.urdf"


def read_link(document: str | bytes, name: str, find_mesh: Callable[[str], Path]) -> Triangles:
    """In the link's own frame."""
    robot = xml_root(document)
    link = _link(robot, name)
    with blaming(f"link {name!r}"):
        if _has_xacro(link):
            raise ValueError(f"it is written in xacro: {_EXPAND}")
        elements = _shape_elements(link)
        if not elements:
            others = [other.get("name", "") for other in robot.findall("link") if _shape_elements(other)]
            raise ValueError(
                "it has no <collision> or <visual> geometry. Add some, or name a link that has: "
                + (", ".join(others) or "there is none")
            )
        shapes = [_shape(element) for element in elements]
        parts, count = [], 0
        for element, shape in zip(elements, shapes, strict=True):
            parts.append(transformed(_triangles(shape, find_mesh), _origin(element)))
            count += len(parts[-1])
            check_count(count)
        _check_scales(shapes, parts)
        whole = joined(parts)
        check_size(whole, None)
        return whole


def _link(robot: Element, name: str) -> Element:
    if robot.tag != "robot":
        raise ValueError(f"it is not a URDF: its root element is <{robot.tag}>, not <robot>")
    links = robot.findall("link")
    names = [link.get("name", "") for link in links]
    if names.count(name) == 1:
        return links[names.index(name)]
    if name in names:
        raise ValueError(f"it has {names.count(name)} links named {name!r}")
    if _has_xacro(robot):
        raise ValueError(f"it has no link {name!r}, and is written in xacro: {_EXPAND}")
    guesses = "".join(f" Did you mean {guess!r}?" for guess in get_close_matches(name, names, n=1))
    raise ValueError(f"it has no link {name!r}.{guesses} Its links are: {', '.join(names) or 'none'}")


def _has_xacro(root: Element) -> bool:
    return any(
        element.tag.startswith("xacro:")
        or any("${" in text or "$(" in text for text in element.attrib.values())
        for element in root.iter()
    )


def _shape_elements(link: Element) -> list[Element]:
    return link.findall("collision") or link.findall("visual")


def _shape(element: Element) -> Element:
    shapes = element.findall("geometry/*")
    if len(shapes) != 1:
        raise ValueError(f"a <{element.tag}> must have a <geometry> with one shape, not {len(shapes)}")
    return shapes[0]


def _triangles(shape: Element, find_mesh: Callable[[str], Path]) -> Triangles:
    match shape.tag:
        case "box":
            return primitives.box(_lengths(shape, "size", 3))
        case "cylinder":
            return primitives.cylinder(*_lengths(shape, "radius", 1), *_lengths(shape, "length", 1))
        case "sphere":
            return primitives.sphere(*_lengths(shape, "radius", 1))
        case "mesh":
            if not (filename := shape.get("filename", "").strip()):
                raise ValueError("a <mesh> has no filename")
            path, scale = find_mesh(filename), _scale(shape)
            with blaming(path):
                return read_mesh(path, scale)
    raise ValueError(f"<{shape.tag}> is not a box, cylinder, sphere or mesh")


def _check_scales(shapes: list[Element], parts: list[Triangles]) -> None:
    """Meshes of one scale are judged together, since the pieces of a tool may each be tiny."""
    by_scale = defaultdict(list)
    for index, shape in enumerate(shapes):
        if shape.tag == "mesh":
            by_scale[_scale(shape)].append(index)
    for scale, indices in by_scale.items():
        least = MIN_TOOL_SIZE if len(indices) == len(shapes) else MIN_PART_SIZE
        with blaming(", ".join(dict.fromkeys(shapes[index].attrib["filename"] for index in indices))):
            check_size(joined(parts[index] for index in indices), scale, least)


def _origin(element: Element) -> NDArray[np.float64]:
    matrix, origin = np.eye(4), element.find("origin")
    if origin is not None:
        # Roll, pitch and yaw are about the fixed x, y and z, in that order.
        for plane, angle in zip(([1, 2], [2, 0], [0, 1]), _numbers(origin, "rpy", 3, "0 0 0"), strict=True):
            cos, sin = math.cos(angle), math.sin(angle)
            matrix[plane] = np.array([[cos, -sin], [sin, cos]]) @ matrix[plane]
        matrix[:3, 3] = _numbers(origin, "xyz", 3, "0 0 0")
        if "quat_xyzw" in origin.attrib:
            raise ValueError("<origin quat_xyzw> is not read: give the rotation as rpy")
    return matrix


def _scale(mesh: Element) -> tuple[float, ...]:
    return _numbers(mesh, "scale", 3, "1 1 1")


def _lengths(shape: Element, attribute: str, count: int) -> tuple[float, ...]:
    lengths = _numbers(shape, attribute, count)
    if min(lengths) < 0:
        raise ValueError(f'<{shape.tag} {attribute}="{shape.get(attribute)}"> must not be negative')
    return lengths


def _numbers(element: Element, attribute: str, count: int, default: str = "") -> tuple[float, ...]:
    text = element.get(attribute, default)
    with suppress(ValueError):
        values = tuple(map(float, text.split()))
        if len(values) == count and all(abs(value) <= MAX_COORDINATE for value in values):
            return values
    wanted = "a number, such as 1.5" if count == 1 else 'three numbers, such as "1.5 1 1"'
    raise ValueError(f'<{element.tag} {attribute}="{text}"> must be {wanted}')
