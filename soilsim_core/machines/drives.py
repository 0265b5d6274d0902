"""Settle each driven joint's effort and speed, from the parameters or else from a URDF's placeholders."""

import math
from collections.abc import Callable, Collection, Mapping

import numpy as np

from .._support.arguments import instance, number
from ..gear import Wheel
from ..limits import DRIVE_RANGES
from ..soil import EARTH_GRAVITY
from .parts import Link, Mount
from .postures import driven_joints, link_poses

# The share of the machine's weight that a joint carries if it is only a marker's.
IDLE_EFFORT = 1e-4
# A URDF's speed is believed up to this, in rad/s or m/s. In place of more, a joint moves its furthest point
# at no more than the second, in m/s. A boom that stops from a greater speed tips its machine.
_MOST_URDF_SPEED, _TIP_SPEED = 1.0, 4.0


def with_drives(
    links: list[Link],
    gear: Mapping[str, Mount],
    tools: Collection[str],
    max_speed: float,
    efforts: Mapping[str, float],
    speeds: Mapping[str, float],
    warn: Callable[[str], object],
) -> list[Link]:
    joints, (carried, reaches) = driven_joints(links), _masses_and_reaches(links)
    idle = IDLE_EFFORT * carried[links[0].name]
    parents, leaders = {link.parent for link in links}, {link.joint.leader for link in links if link.joint}
    for name, effort in by_joint("efforts", efforts, joints).items():
        joints[name] = joints[name]._replace(
            effort=number(f"effort of {name}", effort, *DRIVE_RANGES["effort"])
        )
    for name, speed in by_joint("speeds", speeds, joints).items():
        joints[name] = joints[name]._replace(speed=number(f"speed of {name}", speed, *DRIVE_RANGES["speed"]))
    for link in links:
        if not (link.joint and (joint := joints.get(link.joint.name))):
            continue
        effort, speed, mount = joint.effort, joint.speed, gear.get(link.name)
        is_roller = math.isinf(joint.lower) and link.name not in {*parents, *tools, *gear}
        is_idle = (is_roller or carried[link.name] < idle) and joint.name not in leaders
        if is_idle and joint.name not in efforts:
            effort = max(effort, EARTH_GRAVITY * max(idle, carried[link.name] * reaches[link.name]))
        if joint.name not in speeds and mount and isinstance(mount.shape, Wheel):
            speed = max_speed / mount.shape.radius
        elif joint.name not in speeds and not 0 < speed <= _MOST_URDF_SPEED:
            speed = min(_MOST_URDF_SPEED, _TIP_SPEED / (1 if joint.slides else max(reaches[link.name], 1)))
            if not is_idle:
                warn(f"{joint.name} has no speed that a machine has, so it gets {speed:.2g}: set speeds")
        if joint.lower == joint.upper:
            warn(f"{joint.name} has no travel, so it is locked: give it limits, or make it continuous")
        joints[joint.name] = joint._replace(effort=effort, speed=speed)
    return [link._replace(joint=link.joint and joints.get(link.joint.name, link.joint)) for link in links]


def _masses_and_reaches(links: list[Link]) -> tuple[dict[str, float], dict[str, float]]:
    """Of each link with all that hangs from it, stretched out."""
    masses = {link.name: link.inertial.mass for link in links}
    reaches = {
        link.name: max(
            (float(np.linalg.norm(each.triangles, axis=2).max()) for each in link.visuals), default=0.0
        )
        for link in links
    }
    for link in reversed(links[1:]):
        masses[link.parent] += masses[link.name]
        reaches[link.parent] = max(reaches[link.parent], math.hypot(*link.origin[:3, 3]) + reaches[link.name])
    return masses, reaches


def by_joint(argument: str, values: Mapping[str, float], joints: Collection[str]) -> Mapping[str, float]:
    instance(argument, values, Mapping)
    for name in values:
        if name not in joints:
            raise ValueError(
                f"{argument}: it drives no joint {name!r}, but only: {', '.join(joints) or 'none'}"
            )
    return values


def check_steering(steering: str, links: list[Link], wheels: Collection[str]) -> None:
    if not steering:
        return
    by_joint("steering", {steering: 0.0}, driven_joints(links))
    ((link, joint),) = ((link, link.joint) for link in links if link.joint and link.joint.name == steering)
    poses = link_poses(links, {})
    ahead = {bool(poses[wheel][0, 3] > poses[link.name][0, 3]) for wheel in wheels}
    if joint.slides or abs(poses[link.name][2, :3] @ joint.axis) < 0.95 or len(ahead) < 2:
        raise ValueError(
            f"steering: {steering!r} must be an upright hinge, with wheels ahead of it and behind"
        )
