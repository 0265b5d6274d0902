"""Read a machine at work: the numbers that every task observes, and whether it has broken a limit."""

import math

import numpy as np

from ..body import Body
from ..dynamics import Machine
from ..machines.parts import Floats
from ..pose import Pose
from ..simulator import Simulator
from .rig import Rig

BOUND = 10.0  # of every observed number
MAP_SHAPE = 9, 3
_MAP_SPACING = 1 / 5  # of the tool's size
# For a machine that stands: the share of its length by which it may be dragged, and its tilt in radians.
_MOST_DRAG, _MOST_TILT = 0.1, math.radians(5)
_MOST_BURIAL = 0.25  # of the tool's size: the soil that may lie over its hinge, which its arm would meet


class Gauges:
    def __init__(self, rig: Rig, joints: list[str], machine: Machine, drives: bool, gravity: float) -> None:
        self._rig, self._drives, self.start = rig, drives, machine.pose
        self._joints = [rig.model.joints[name] for name in joints]
        self._hull = rig.low.tolist(), rig.high.tolist()
        self._scales = np.array([[1 / rig.reach], [4 / (rig.model.mass * gravity)], [1.0], [1.0], [1.0]])
        self._upright, self.spacing = self.start.axes[:, 2], _MAP_SPACING * rig.size

    @staticmethod
    def count(joints: int) -> int:
        return 2 * joints + 21 + math.prod(MAP_SHAPE)

    def read(self, machine: Machine, tool: Body, sim: Simulator) -> None:
        rig, root, pose = self._rig, machine.pose, tool.pose
        axes, tool_axes = root.axes, pose.axes
        self.payload = tool.payload_volume
        self.ground = tool.height_map(MAP_SHAPE, self.spacing)  # over the tool's origin
        self.lowest = min(rig.outline.dot(tool_axes[2]).tolist())  # likewise
        highest = float(np.fmax.reduce(self.ground, None))
        self.clearance = self.lowest - highest if highest == highest else 0.0
        offset = [ours - theirs for ours, theirs in zip(pose.position, root.position, strict=True)]
        # Along the root's axes. Each call of NumPy costs a hundredth of a step, so they are turned together.
        vectors = np.array([offset, tool.force.tolist(), *tool_axes.T.tolist()]).dot(axes)
        self.broken_limit = (
            machine.fault
            or self._stray_tool(tool, sim, rig.outline.dot(vectors[2:]) + vectors[0], highest)
            or ("" if self._drives else self._upset(root, axes))
        )

        positions, velocities, motion = machine.positions, machine.velocities, machine.motion
        numbers = [velocities[joint.name] / joint.speed for joint in self._joints]
        for joint in self._joints:
            position, travel = positions[joint.name], joint.upper - joint.lower
            is_endless = math.isinf(travel)
            numbers.append(
                math.remainder(position, math.tau)
                if is_endless
                else 2 * (position - joint.lower) / (travel or 1) - 1
            )
        numbers += [self.clearance / rig.size, 10 * self.payload / rig.size**3]
        numbers += [motion.velocity[0] / rig.model.max_speed, motion.angular_velocity[2]]
        numbers += (vectors * self._scales).ravel().tolist()
        numbers += [10 * axes.item(2, 0), 10 * axes.item(2, 1)]
        self.values: list[Floats] = [np.array(numbers), (self.ground - self.lowest) * (2 / rig.size)]

    def _stray_tool(self, tool: Body, sim: Simulator, corners: Floats, highest: float) -> str:
        """The soil meets only the tool and the gear, so the rest must keep clear by rule."""
        (back, right, _), (front, left, top) = self._hull
        if any(back < x < front and right < y < left and z < top for x, y, z in corners.tolist()):
            return "its tool has struck its undercarriage, or gone under it"
        deepest = _MOST_BURIAL * self._rig.size
        if highest > deepest and _depth_over(tool, sim, highest + self._rig.size) > deepest:
            return "it has buried its arm"
        if math.isnan(self.ground.item(self.ground.size // 2)):  # off the site, or else over a hole
            (x, y, _), (west, south, east, north) = tool.pose.position, sim.terrain.bounds
            return "" if west <= x <= east and south <= y <= north else "its tool has gone off the site"
        return ""

    def _upset(self, root: Pose, axes: Floats) -> str:
        (back, _, _), (front, _, _) = self._hull
        if axes[:, 2].dot(self._upright) < math.cos(_MOST_TILT):
            return "it has lifted itself off the ground"
        if math.dist(root.position[:2], self.start.position[:2]) > _MOST_DRAG * (front - back) > 0:
            return "it has dragged itself along"
        return ""


def _depth_over(tool: Body, sim: Simulator, above: float) -> float:
    """Of the soil over its origin as seen from so far above it, whether that is ground or load."""
    x, y, z = tool.pose.position
    return above - float(sim.raycast((x, y, z + above), (0, 0, -1), ignore=[tool.name])[0])
