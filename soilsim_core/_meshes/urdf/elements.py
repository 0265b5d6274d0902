"""Turn a URDF's <collision> and <visual> elements into triangles."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ..._support.errors import blaming
from ...limits import MAX_COORDINATE
from ..formats.by_suffix import read_mesh
from ..limits import MIN_PART_SIZE, MIN_TOOL_SIZE, check_size
from ..triangles import Triangles, joined, transformed
from . import primitives

_COUNTS = {3: "three", 4: "four"}


class Part(NamedTuple):
    geometry: str  # collision or visual
    shape: Element  # such as a <box>
    triangles: Triangles


def read_part(element: Element, link_pose: NDArray[np.float64], find_mesh: Callable[[str], Path]) -> Part:
    shape = _shape(element)
    return Part(element.tag, shape, transformed(_triangles(shape, find_mesh), link_pose @ origin_of(element)))


def check_scales(parts: Sequence[Part]) -> None:
    """Meshes of one scale are judged together, since the pieces of a tool may each be tiny."""
    by_scale = defaultdict(list)
    for part in parts:
        if part.shape.tag == "mesh":
            by_scale[_scale(part.shape)].append(part)
    for scale, meshes in by_scale.items():
        least = MIN_TOOL_SIZE if len(meshes) == len(parts) else MIN_PART_SIZE
        with blaming(", ".join(dict.fromkeys(part.shape.attrib["filename"] for part in meshes))):
            check_size(joined(part.triangles for part in meshes), scale, least)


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
    raise ValueError(
        f"<{shape.tag}> is not a box, cylinder, sphere or mesh. If it is a macro, prefix it with xacro:"
    )


def origin_of(element: Element) -> NDArray[np.float64]:
    """Of a <collision>, <visual> or <joint>, as a 4 by 4 matrix."""
    matrix, origin = np.eye(4), element.find("origin")
    if origin is not None:
        # Roll, pitch and yaw are about the fixed x, y and z, in that order.
        for plane, angle in zip(([1, 2], [2, 0], [0, 1]), numbers_in(origin, "rpy", 3, "0 0 0"), strict=True):
            cos, sin = math.cos(angle), math.sin(angle)
            matrix[plane] = np.array([[cos, -sin], [sin, cos]]) @ matrix[plane]
        matrix[:3, 3] = numbers_in(origin, "xyz", 3, "0 0 0")
        if "quat_xyzw" in origin.attrib:
            raise ValueError("<origin quat_xyzw> is not read: give the rotation as rpy")
    return matrix


def _scale(mesh: Element) -> tuple[float, ...]:
    return numbers_in(mesh, "scale", 3, "1 1 1")


def _lengths(shape: Element, attribute: str, count: int) -> tuple[float, ...]:
    lengths = numbers_in(shape, attribute, count)
    if min(lengths) < 0:
        raise ValueError(f'<{shape.tag} {attribute}="{shape.get(attribute)}"> must not be negative')
    return lengths


def numbers_in(
    element: Element, attribute: str, count: int, default: str = "", most: float = MAX_COORDINATE
) -> tuple[float, ...]:
    text = element.get(attribute, default)
    with suppress(ValueError):
        values = tuple(map(float, text.split()))
        if len(values) == count and all(abs(value) <= most for value in values):
            return values
    wanted = (
        "a number, such as 1.5"
        if count == 1
        else f'{_COUNTS[count]} numbers, such as "1.5{" 1" * (count - 1)}"'
    )
    raise ValueError(f'<{element.tag} {attribute}="{text}"> must be {wanted}')
