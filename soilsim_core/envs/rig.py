"""Work out what a task must know of a machine: the joints that move its tool, its reach and its hull."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..machines import Joint, MachineModel
from ..machines.parts import Floats
from ..machines.postures import driven_joints, link_poses, sample_postures
from ..machines.presets import READY_POSTURES
from ..pose import Pose
from .capacity import Capacity, struck_capacity

DRIVE, TURN = "drive", "turn"  # the levers of its tracks or wheels
_DIRECTIONS = np.array([each for each in np.ndindex(3, 3, 3) if each != (1, 1, 1)]).T - 1.0
_LEVEL = 0.3  # the most that a level axis points upwards


class Hinge(NamedTuple):
    link: str  # that it moves
    joint: Joint
    is_upright: bool  # as a slew ring's axis is


class Rig:
    """Lengths are in metres, and places in the root link's frame, in the posture at the start."""

    def __init__(self, model: MachineModel, tool: str | None) -> None:
        tools = list(model.tools)
        if not tools or (tool is not None and tool not in tools):
            wanted = "a tool" if tool is None else f"the tool {tool!r}"
            raise ValueError(f"the machine lacks {wanted}; its tools are {', '.join(tools) or 'none'}")
        self.model, self.tool = model, tool or tools[0]
        self.shape, poses = model.mounts[self.tool].shape, link_poses(model.links, model.posture)
        self.start = poses[self.tool]
        vertices = self.shape.vertices
        self.outline = vertices[np.unique((vertices @ _DIRECTIONS).argmax(axis=0))]  # in the tool's frame
        self.size = float(np.linalg.norm(np.ptp(vertices, axis=0)))
        self.corners = _placed(self.start, self.outline)
        self.width = float(np.ptp(self.corners[:, 1]))
        reached = _placed(link_poses(model.links, sample_postures(model.links))[self.tool], self.outline)
        self.reach = float(np.linalg.norm(reached[..., :2], axis=-1).max())

        links, name = {link.name: link for link in model.links}, self.tool
        self.hinges: list[Hinge] = []  # from the root to the tool
        while name:
            if (joint := links[name].joint) and not joint.leader and joint.name != model.steering:
                is_upright = not joint.slides and abs(poses[name][2, :3] @ joint.axis) > _LEVEL
                self.hinges.insert(0, Hinge(name, joint, bool(is_upright)))
            name = links[name].parent

        parts = [_placed(poses[link] @ pose, shape.vertices) for link, pose, shape in model.gear.values()]
        parts += [visual.triangles.reshape(-1, 3) for visual in model.links[0].visuals]
        hull = np.concatenate(parts) if parts else np.zeros((1, 3))
        self.low, self.high = hull.min(axis=0), hull.max(axis=0)  # of its undercarriage

    @cached_property
    def capacity(self) -> Capacity:
        return struck_capacity(self.shape, Pose.from_matrix(self.start))

    def checked_levers(self, levers: list[str]) -> list[str]:
        known = [*driven_joints(self.model.links), *((DRIVE, TURN) if self.model.gear else ())]
        for lever in levers:
            if lever not in known:
                raise ValueError(f"the machine has no lever {lever!r}; its levers are {', '.join(known)}")
        if not levers or len(set(levers)) < len(levers):
            raise ValueError(f"levers must name some of {', '.join(known)}, each once, not {levers}")
        return levers


@lru_cache(maxsize=32)
def rig_of(machine: MachineModel | str, tool: str | None) -> Rig:
    """A name is that of a preset."""
    if isinstance(machine, str):
        machine = MachineModel.preset(machine, posture=READY_POSTURES.get(machine))
    return Rig(machine, tool)


def _placed(pose: Floats, points: Floats) -> Floats:
    return np.asarray(points @ pose[..., :3, :3].swapaxes(-1, -2) + pose[..., None, :3, 3])
