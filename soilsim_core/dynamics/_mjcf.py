"""Write a machine's model as MuJoCo's, with a servo on each driven joint."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ..machines import Joint, Link, MachineModel
from ..machines.parts import Floats
from ..machines.postures import driven_joints, link_poses
from ._library import mujoco

# Seconds in which a joint's whole effort brings its drive alone to full speed. That inertia stands for the
# oil's and the motor's. With less, a light link chatters at the limit of its effort.
_RISE_TIME = 0.1
# Seconds in which a servo corrects the speed of its drive, and of its links, and then makes up the lost way.
_DRIVE_LAG, _LINK_LAG, HOLDING_TIME = 0.01, 0.03, 0.1


def mount_body(number: int) -> str:
    """Names are numbered, so that none of a user's can clash with another."""
    return f"mount {number}"


def link_body(number: int) -> str:
    return f"link {number}"


@lru_cache(maxsize=32)
def compiled(model: MachineModel, timestep: float, gravity: float, anchor: tuple[float, ...] | None) -> Any:
    """The joints are in the model's order. An `anchor` is the position and quaternion of a fixed root."""
    model.check(gravity)
    root = Element("mujoco")
    SubElement(root, "compiler", angle="radian", balanceinertia="true")
    _add(root, "option", timestep=[timestep], gravity=[0, 0, -gravity], integrator="implicitfast")
    SubElement(root, "size", memory="1M")
    bodies = {"": SubElement(root, "worldbody")}
    actuators, equalities = SubElement(root, "actuator"), SubElement(root, "equality")
    drives = driven_joints(model.links)
    for number, link in enumerate(model.links):
        body = _add(bodies[link.parent], "body", name=link_body(number), **_placed(link.origin))
        bodies[link.name] = body
        mass, center, inertia = link.inertial
        _add(body, "inertial", mass=[mass], pos=center, fullinertia=inertia.flat[[0, 4, 8, 1, 2, 5]])
        if not (joint := link.joint):
            continue
        leader = drives[joint.leader or joint.name]
        armature = _RISE_TIME * leader.effort / leader.speed
        if joint.leader:
            # MuJoCo's constraints are as stiff as what they join is heavy.
            armature /= 4 * max(joint.multiplier**2, 0.01)
            ends = {"joint1": f"joint {joint.name}", "joint2": f"joint {leader.name}"}
            curve = [joint.offset, joint.multiplier, 0, 0, 0]
            _add(equalities, "joint", **ends, polycoef=curve, solimp=[0.99, 0.99, 0.001])
        else:
            damping = armature / _DRIVE_LAG + _inertia_about(model, link, joint) / _LINK_LAG
            gains = {
                "kp": [damping / HOLDING_TIME],
                "kv": [damping],
                "forcerange": [-joint.effort, joint.effort],
            }
            _add(actuators, "position", name=f"servo {joint.name}", joint=f"joint {joint.name}", **gains)
        _add_joint(body, joint, armature)
    for number, mount in enumerate(model.mounts.values()):
        _add(bodies[mount.link], "body", name=mount_body(number), **_placed(mount.pose))
    base = bodies[model.links[0].name]
    if anchor:
        base.attrib.update(pos=_spelled(anchor[:3]), quat=_spelled(anchor[3:]))
    else:
        base.insert(0, Element("freejoint"))
    return mujoco.MjModel.from_xml_string(tostring(root, "unicode"))


def quaternion_of(pose: Floats) -> Floats:
    """With w first, as MuJoCo has it."""
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, pose[:3, :3].ravel())
    return quaternion


def _add_joint(body: Element, joint: Joint, armature: float) -> None:
    kind = "slide" if joint.slides else "hinge"
    element = _add(body, "joint", name=f"joint {joint.name}", type=kind, axis=joint.axis, armature=[armature])
    if not joint.leader and math.isfinite(joint.lower) and joint.lower < joint.upper:
        element.set("range", _spelled([joint.lower, joint.upper]))


def _inertia_about(model: MachineModel, moved: Link, joint: Joint) -> float:
    """Of all that the joint moves, in the posture at the start."""
    poses, names, total = link_poses(model.links, model.posture), {moved.name}, 0.0
    to_joint = np.linalg.inv(poses[moved.name])
    for link in model.links:
        if link.parent in names or link is moved:
            names.add(link.name)
            (mass, center, inertia), pose = link.inertial, to_joint @ poses[link.name]
            arm, axis = np.cross(joint.axis, pose[:3, :3] @ center + pose[:3, 3]), joint.axis @ pose[:3, :3]
            total += mass if joint.slides else float(mass * arm @ arm + axis @ inertia @ axis)
    return total


def _placed(pose: Floats) -> dict[str, Floats]:
    return {"pos": pose[:3, 3], "quat": quaternion_of(pose)}


def _add(parent: Element, tag: str, **values: str | Iterable[float]) -> Element:
    texts = {name: value if isinstance(value, str) else _spelled(value) for name, value in values.items()}
    return SubElement(parent, tag, texts)


def _spelled(numbers: Iterable[float]) -> str:
    return " ".join(repr(float(number)) for number in numbers)
