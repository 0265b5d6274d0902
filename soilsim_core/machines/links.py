"""Read the tree of a URDF's links, each with its joint, its look and the mass that the file gives it."""

import math
from collections import defaultdict
from collections.abc import Callable
from xml.etree.ElementTree import Element

import numpy as np

from .._meshes.urdf.description import Description, joint_end
from .._meshes.urdf.elements import numbers_in, origin_of, read_part
from .._support.errors import blaming
from ..limits import DRIVE_RANGES, MAX_COORDINATE, MAX_MACHINE_LINKS
from .parts import Floats, Inertial, Joint, Link, Visual

_MOST_TRAVEL = 1e3  # radians or metres: a file that has more means no limit


def read_links(description: Description, warn: Callable[[str], object]) -> list[Link]:
    """Parents come first. `warn` is told of each mesh that is missing."""
    if len(description.links) > MAX_MACHINE_LINKS:
        raise ValueError(f"it has {len(description.links):,} links; the limit is {MAX_MACHINE_LINKS}")
    joints = _joints_by_child(description)
    children = defaultdict(list)
    for child, joint in joints.items():
        children[joint_end(joint, "parent")].append(child)
    order = [name for name in description.links if name not in joints]
    if len(order) != 1:
        raise ValueError(f"one link must have no parent, but these have none: {', '.join(order) or 'none'}")
    for name in order:
        order += children[name]
    if ring := description.links.keys() - order:
        raise ValueError(f"its joints are not a tree: these links form a ring: {', '.join(sorted(ring))}")
    if order[0] == "world" and len(children["world"]) == 1 and not len(description.link("world")):
        del order[0], joints[order[0]]  # it only says where the machine stands in Gazebo
    return _with_first_leaders([_link(description, name, joints.get(name), warn) for name in order])


def _joints_by_child(description: Description) -> dict[str, Element]:
    joints: dict[str, Element] = {}
    names = set()
    for joint in description.joints:
        name, child = joint.get("name", ""), joint_end(joint, "child")
        with blaming(f"joint {name!r}"):
            for end in ("parent", "child"):
                description.link(joint_end(joint, end))
            if not name or name in names:
                raise ValueError("each joint needs a name of its own")
            if child in joints:
                raise ValueError(f"link {child!r} has two parents. Open the loop, and use <mimic>")
        names.add(name)
        joints[child] = joint
    return joints


def _link(description: Description, name: str, joint: Element | None, warn: Callable[[str], object]) -> Link:
    link, visuals = description.link(name), []
    with blaming(f"link {name!r}"):
        for element in link.findall("visual") or link.findall("collision"):
            try:
                triangles = read_part(element, np.eye(4), description.find).triangles
            except FileNotFoundError as error:
                warn(f"link {name!r} lacks a mesh, so that part is neither drawn nor weighed: {error}")
            else:
                visuals.append(Visual(triangles, _color(description, element)))
        inertial = _inertial(link.find("inertial"))
    if joint is None:
        return Link(name, "", np.eye(4), None, inertial, tuple(visuals))
    with blaming(f"joint {joint.get('name')!r}"):
        parent = joint_end(joint, "parent")
        return Link(name, parent, origin_of(joint), _joint(joint), inertial, tuple(visuals))


def _color(description: Description, visual: Element) -> Floats | None:
    if (material := visual.find("material")) is None:
        return None
    for each in (material, *description.materials):
        if each.get("name") == material.get("name") and (color := each.find("color")) is not None:
            return np.clip(numbers_in(color, "rgba", 4)[:3], 0.0, 1.0)
    return None


def _inertial(element: Element | None) -> Inertial:
    if element is None:
        return Inertial(0.0, np.zeros(3), np.zeros((3, 3)))
    pose = origin_of(element)
    names = ["i" + "".join(sorted(row + column)) for row in "xyz" for column in "xyz"]
    inertia = np.reshape([_number(element, "inertia", name, 0.0) for name in names], (3, 3))
    mass = max(_number(element, "mass", "value", 0.0), 0.0)
    return Inertial(mass, pose[:3, 3], pose[:3, :3] @ inertia @ pose[:3, :3].T)


def _joint(element: Element) -> Joint | None:
    kind, lower, upper = element.get("type"), -math.inf, math.inf
    if kind == "fixed":
        return None
    if kind in ("revolute", "prismatic"):
        lower, upper = (_number(element, "limit", end, 0.0) for end in ("lower", "upper"))
        if lower > upper:
            raise ValueError(f"its lower limit, {lower:g}, is over its upper one, {upper:g}")
        lower, upper = np.clip([lower, upper], -_MOST_TRAVEL, _MOST_TRAVEL).tolist()
        if kind == "revolute" and upper - lower == 2 * _MOST_TRAVEL:
            lower, upper = -math.inf, math.inf
    elif kind != "continuous":
        raise ValueError(f"its type must be revolute, continuous, prismatic or fixed, not {kind!r}")
    given, mimic = element.find("axis"), element.find("mimic")
    axis = np.array((1.0, 0.0, 0.0) if given is None else numbers_in(given, "xyz", 3, "1 0 0"))
    if not axis.any():
        raise ValueError("its axis has no length")
    return Joint(
        element.attrib["name"],
        kind == "prismatic",
        axis / np.linalg.norm(axis),
        lower,
        upper,
        min(max(_number(element, "limit", "effort", 0.0), 0.0), DRIVE_RANGES["effort"][1]),
        max(_number(element, "limit", "velocity", 0.0), 0.0),
        "" if mimic is None else mimic.get("joint", ""),
        _number(element, "mimic", "multiplier", 1.0),
        _number(element, "mimic", "offset", 0.0),
    )


def _number(parent: Element, tag: str, attribute: str, default: float) -> float:
    element = parent.find(tag)
    most = math.inf if tag == "limit" else MAX_COORDINATE
    return default if element is None else numbers_in(element, attribute, 1, str(default), most)[0]


def _with_first_leaders(links: list[Link]) -> list[Link]:
    """A joint that mimics a mimic then follows the driven joint itself."""
    joints = {link.joint.name: link.joint for link in links if link.joint}

    def resolved(joint: Joint) -> Joint:
        for _ in joints:
            if not joint.leader:
                return joint
            if not (leader := joints.get(joint.leader)):
                raise ValueError(f"joint {joint.name!r} mimics {joint.leader!r}, which is no moving joint")
            if not leader.leader:
                return joint
            joint = joint._replace(
                leader=leader.leader,
                multiplier=joint.multiplier * leader.multiplier,
                offset=joint.offset + joint.multiplier * leader.offset,
            )
        raise ValueError(f"joint {joint.name!r} mimics itself")

    return [link._replace(joint=link.joint and resolved(link.joint)) for link in links]
