"""Work each task by a script, as a baseline for learned policies. The scripts suit a backhoe and a dozer.

They read the simulator itself, and so know more than an observation tells.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, repeat

import numpy as np

from ..machines.parts import Floats
from ..pose import Pose
from .base import RATE, EarthworkEnv
from .grade import GradeEnv
from .rig import DRIVE, TURN
from .rollouts import Actor, Env
from .scoop import ScoopEnv
from .trench import DONE, TrenchEnv

Levers = Iterator[Floats]

_GAIN = 3.0  # 1/s, with which an error is made up
# A bucket's tilts, in radians from the one at which it carries.
_ENTERING, _FLOOR_LEVEL, _DUMPING = -1.35, -0.6, -2.1
_CLEARANCE = 0.2  # radians between its floor and the cut. A floor that is pressed down lifts the machine.


def scripted(env: Env) -> Actor:
    """For the episode that `env` has just been reset to."""
    task = env.unwrapped
    if isinstance(task, ScoopEnv):
        levers = _scoop(task)
    elif isinstance(task, TrenchEnv):
        levers = _trench(task)
    elif isinstance(task, GradeEnv):
        levers = _grade(task)
    else:
        raise TypeError(f"there is no script for {type(task).__name__}")
    return lambda _: next(levers).astype(np.float32)


class _Backhoe:
    """Leads the teeth and the tilt of a bucket. A place is a reach, a height and a bearing."""

    def __init__(self, env: EarthworkEnv) -> None:
        rig = self.rig = env.rig
        self._env, self._hinges = env, [hinge for hinge in rig.hinges if hinge.joint.name in env.levers]
        if sum(not hinge.is_upright for hinge in self._hinges) < 3:
            raise ValueError("the script needs the levers of a boom, an arm and a bucket")
        self._side = rig.start[1, :3]  # these three are in the bucket's frame
        self._up = (
            np.array([-math.sin(rig.capacity.pitch), 0, math.cos(rig.capacity.pitch)]) @ rig.start[:3, :3]
        )
        in_plane = rig.outline - np.outer(rig.outline @ self._side, self._side)
        self._teeth = in_plane[np.linalg.norm(in_plane, axis=1).argmax()]
        self._start = env.sim.copy()

    @property
    def fill(self) -> float:
        return self._env.gauges.payload / self.rig.capacity.volume

    @property
    def teeth(self) -> Floats:
        return np.array(self._env.tool.pose.apply(self._teeth))

    @property
    def tilt(self) -> float:
        side, up = np.array([self._side, self._up]) @ self._env.tool.pose.axes.T
        return math.atan2(up[0] * side[1] - up[1] * side[0], up[2])

    @property
    def reach(self) -> float:
        return math.dist(self.teeth[:2], self._env.site.start.position[:2])

    def place(self, reach: float, bearing: float = 0.0) -> Pose:
        return self._env.site.start @ Pose((reach * math.cos(bearing), reach * math.sin(bearing), 0))

    def level(self, reach: float, bearing: float = 0.0) -> float:
        """Of the ground at the start. Over a hole, it is that under the machine."""
        level = float(self._start.height_map(self.place(reach, bearing), (1, 1))[0, 0])
        return self._env.gauges.start.position[2] if math.isnan(level) else level

    def towards(self, reach: float, height: float, tilt: float, bearing: float = 0.0) -> tuple[Floats, float]:
        """The levers, and how far it has to go."""
        env, teeth, side = self._env, self.teeth, self._env.tool.pose.axes @ self._side
        error = np.append(
            np.add(self.place(reach, bearing).position, (0, 0, height)) - teeth, tilt - self.tilt
        )
        rates = []
        for link, joint, _ in self._hinges:
            pose = env.machine.link_pose(link)
            axis = pose.axes @ joint.axis * joint.speed
            rates.append(np.append(np.cross(axis, teeth - pose.position), axis @ side))
        if len(rates) < 4:  # it cannot swing
            error[:3] -= side * (error[:3] @ side)
        wanted = np.linalg.lstsq(np.transpose(rates), _GAIN * error, rcond=None)[0]
        by_name = dict(zip((hinge.joint.name for hinge in self._hinges), wanted, strict=True))
        levers = np.array([by_name.get(name, 0.0) for name in env.levers])
        return levers / max(abs(levers).max(), 1.0), float(np.linalg.norm(error))

    def go(
        self, reach: float, height: float, tilt: float, bearing: float = 0.0, seconds: float = 5.0
    ) -> Levers:
        for _ in range(round(seconds * RATE)):
            levers, error = self.towards(reach, height, tilt, bearing)
            if error < 0.1 * self.rig.size:
                return
            yield levers * min(0.3 + error / self.rig.size, 1.0)

    def cut(self, floor: Callable[[float], float], end: float, fill: float) -> Levers:
        """Draw the teeth in along a floor, until the reach is `end` or the bucket that full."""
        size, env = self.rig.size, self._env
        weight = self.rig.model.mass * env.sim.gravity
        for _ in range(6 * RATE):
            reach, height, ahead = self.reach, self.teeth[2], 0.12 * size
            if self.fill > fill or reach < end:
                return
            dive = math.atan2(height - floor(reach - ahead), ahead)
            heel = math.atan2(floor(reach + 0.6 * size) - height, 0.6 * size)
            tilt = max(_FLOOR_LEVEL - _CLEARANCE - max(dive, heel, 0.0), _ENTERING)
            dive = min(dive, _FLOOR_LEVEL - _CLEARANCE - self.tilt)
            dive -= 4 * max(float(np.linalg.norm(env.tool.force)) / weight - 0.25, 0.0)  # it eases off
            yield self.towards(reach - ahead * math.cos(dive), height - ahead * math.sin(dive), tilt)[0]

    def lift_out(self) -> Levers:
        size, reach = self.rig.size, self.reach
        yield from self.go(reach - 0.15 * size, self.teeth[2] + 0.3 * size, -0.2, seconds=2.0)
        yield from self.go(reach, self.level(reach) + 0.9 * size, 0.0)


def _scoop(env: ScoopEnv) -> Levers:
    arm, size = _Backhoe(env), env.rig.size
    while True:
        reach = 0.74 * env.rig.reach
        yield from arm.go(reach, arm.level(reach) + 0.1 * size, _ENTERING)
        yield from arm.cut(lambda reach: arm.level(reach) - 0.2 * size, 0.45 * env.rig.reach, 0.95)
        yield from arm.lift_out()


def _trench(env: TrenchEnv) -> Levers:
    assert env.site.spoil
    arm, size, start = _Backhoe(env), env.rig.size, env.site.start
    ahead, left = np.subtract(env.site.spoil[:2], start.position[:2]) @ start.axes[:2, :2]
    pile, bearing = math.hypot(ahead, left), math.atan2(left, ahead)
    middle, half = math.dist(env.job.position[:2], start.position[:2]), env.job_size[0] / 2
    reaches = middle + np.linspace(-half, half, 41)
    line = Pose((*env.job.position[:2], 0), start.orientation), (len(reaches), 1), half / 20
    design = env.designed.height_map(*line)[:, 0]
    while True:
        ground = env.sim.height_map(*line)[:, 0]
        to_cut = np.flatnonzero(ground - design > 0.04 * size)
        if not len(to_cut) or env.score > DONE + 0.02:
            yield from repeat(np.zeros(len(env.levers)))
        far = reaches[to_cut[-1]] + 0.15 * size
        floor = np.fmax(design, np.fmin(ground, [arm.level(each) for each in reaches]) - 0.17 * size)
        yield from arm.go(far, arm.level(far) + 0.5 * size, _ENTERING, seconds=6.0)
        yield from arm.go(far, ground[to_cut[-1]], _ENTERING)
        yield from arm.cut(partial(np.interp, xp=reaches, fp=floor), reaches[to_cut[0]] + 0.2 * size, 0.7)
        yield from arm.lift_out()
        over_pile = arm.level(pile, bearing) + 0.9 * size
        yield from arm.go(pile - 0.3 * size, over_pile + 0.2 * size, 0.0, bearing, seconds=6.0)
        yield from arm.go(pile + 0.1 * size, over_pile - 0.2 * size, _DUMPING, bearing)


def _grade(env: GradeEnv) -> Levers:
    """Push along each lane with the edge at the design, and back up with it raised."""
    rig, (length, width) = env.rig, env.job_size
    lift = next((hinge for hinge in rig.hinges if abs(rig.start[1, :3] @ hinge.joint.axis) > 0.9), None)
    if not lift or {DRIVE, TURN, lift.joint.name} - set(env.levers):
        raise ValueError("the script needs the levers to drive, to turn and to lift a blade")
    edge = rig.outline[rig.corners[:, 2].argmin()] * (1, 0, 1)
    level = float(np.nanmean(env.designed.height_map(env.job, (9, 9), min(length, width) / 9)))
    into_job, spare = env.job.axes[:, :2], max(width - rig.width, 0.0) / 2
    for lane, way in cycle([(spare, 1), (-spare, -1), (-spare, 1), (spare, -1)]):
        for _ in range(30 * RATE):
            root, blade, hinge = env.machine.pose, env.tool.pose, env.machine.link_pose(lift.link)
            point = np.array(blade.apply(edge))
            along = (point - env.job.position) @ into_job[:, 0]
            if along * way > length / 2 + (0.3 if way > 0 else 0.5) * rig.width:
                break
            _, offset = np.subtract(root.position, env.job.position) @ into_job
            ahead, left = root.axes[:, 0] @ into_job
            draught = -env.tool.force @ root.axes[:, 0]
            is_stalling = way > 0 and draught > 0.4 * rig.model.mass * env.sim.gravity
            goal = point[2] + 0.05 if is_stalling else level + (0.0 if way > 0 else 0.15 * rig.width)
            rise = np.cross(hinge.axes @ lift.joint.axis, point - hinge.position)[2] * lift.joint.speed
            heading = way * math.atan2(lane - offset, rig.width)
            levers = {
                DRIVE: 0.35 if way > 0 else -0.7,
                TURN: 4 * (heading - math.atan2(left, ahead)),
                lift.joint.name: 2 * _GAIN * (goal - point[2]) / rise,
            }
            roll = {each.joint.name: -2 * _GAIN * blade.axes[2, 1] / each.joint.speed for each in rig.hinges}
            yield np.clip([(roll | levers)[name] for name in env.levers], -1, 1)
