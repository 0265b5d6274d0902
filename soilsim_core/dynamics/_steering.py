"""Turn a machine's speed and rate of turn into the speeds of its belts or wheels, and its bend."""

import math
from typing import NamedTuple

import numpy as np

from ..gear import Wheel
from ..machines import MachineModel
from ..machines.postures import link_poses

_ACCELERATION = 1.5  # m/s², of the fastest belt or tyre. More would spin it at each start.


class Runner(NamedTuple):
    """A track or a wheel."""

    name: str  # of the track, or of the wheel's joint
    left: float  # of the machine's middle
    per_metre: float  # the radians that its joint turns to roll ahead; 0 for a track


class Steering:
    """It knows nothing of slip, so a machine turns less than it is told to, as a real one does."""

    def __init__(self, model: MachineModel) -> None:
        poses, joints = link_poses(model.links, {}), {link.name: link.joint for link in model.links}
        places = {name: (poses[link] @ pose)[:2, 3] for name, (link, pose, _) in model.gear.items()}
        x, y = np.transpose(list(places.values()))
        self.runners = []
        for (name, (link, pose, shape)), left in zip(
            model.gear.items(), (y - y.mean()).tolist(), strict=True
        ):
            if isinstance(shape, Wheel) and (joint := joints[link]):
                turns = float(pose[:3, 1] @ joint.axis) / (shape.radius + shape.lug_height)
                self.runners.append(Runner(joint.name, left, turns))
            else:
                self.runners.append(Runner(name, left, 0.0))
        self._max_speed, self._half_gauge = model.max_speed, float(abs(y - y.mean()).max())
        self._ahead = self._behind = self._sense = 0.0
        for name, joint in joints.items():
            if joint and joint.name == model.steering:
                hinge = poses[name][0, 3]
                self._ahead, self._behind = (
                    float(x[x > hinge].mean() - hinge),
                    float(hinge - x[x <= hinge].mean()),
                )
                # Whichever half the joint carries, a positive bend turns the front one to the left.
                turned = link_poses(model.links, {joint.name: 0.1})
                yaws = [turned[link][:3, :3] @ poses[link][0, :3] for link, _, _ in model.gear.values()]
                self._sense = math.copysign(1, np.array(yaws)[:, 1] @ np.sign(x - hinge))
        self.wanted, self.present = (0.0, 0.0), (0.0, 0.0)  # each a speed and a rate of turn

    @property
    def is_idle(self) -> bool:
        return self.wanted == self.present == (0.0, 0.0)

    def ask(self, speed: float, turn_rate: float) -> None:
        """Beyond the machine's top speed, both are cut in proportion, so that it keeps to the same curve."""
        if self._sense and not speed:
            turn_rate = 0.0
        share = max(abs(speed) / self._max_speed + abs(turn_rate) * (self._half_gauge / self._max_speed), 1.0)
        self.wanted = speed / share, turn_rate / share

    def bend(self) -> float | None:
        """The position of the steering joint for what is wanted, if it has one and is to move."""
        speed, turn_rate = self.wanted
        if not (self._sense and speed):
            return None
        front = math.atan2(turn_rate * self._ahead * math.copysign(1, speed), abs(speed))
        rear = math.asin(min(max(math.sin(front) * self._behind / self._ahead, -1.0), 1.0))
        return self._sense * (front + rear)

    def advance(self, step: float, bend: float) -> list[float]:
        """The speed of each runner, with the steering joint at `bend`."""
        (speed, turn_rate), (wanted_speed, wanted_rate) = self.present, self.wanted
        change = abs(wanted_speed - speed) + abs(wanted_rate - turn_rate) * self._half_gauge
        if change <= _ACCELERATION * step:
            speed, turn_rate = self.present = self.wanted
        else:
            share = _ACCELERATION * step / change
            speed, turn_rate = self.present = (
                speed + share * (wanted_speed - speed),
                turn_rate + share * (wanted_rate - turn_rate),
            )
        if self._sense:
            bend *= self._sense
            turn_rate = speed * math.sin(bend) / (self._ahead * abs(math.cos(bend)) + self._behind)
        return [speed - turn_rate * runner.left for runner in self.runners]
