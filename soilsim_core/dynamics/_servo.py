"""Lead a joint to a position or along at a speed, as a valve does, within its effort, speed and travel."""

import math

from ..machines import Joint
from ._mjcf import HOLDING_TIME

# Seconds by which it follows a stream of positions. With less, it overshoots.
_LAG = 0.1
# Share of its effort that it counts on to stop at its goal.
_BRAKING = 0.4


class Servo:
    """MuJoCo's actuator pulls the joint to `lead`, which runs at the wanted speed and never far ahead."""

    def __init__(self, joint: Joint, position: float, stiffness: float, inertia: float) -> None:
        self.joint = joint
        self._leash, self._braking = joint.effort / stiffness, 2 * _BRAKING * joint.effort / inertia
        self.lead = self.goal = position
        self.most_speed, self.goal_speed = joint.speed, 0.0

    @property
    def state(self) -> list[float]:
        return [self.lead, self.goal, self.most_speed, self.goal_speed]

    @state.setter
    def state(self, values: list[float]) -> None:
        self.lead, self.goal, self.most_speed, self.goal_speed = values

    def go_to(self, position: float, speed: float) -> None:
        """`speed` is that of the goal, in a stream of them."""
        self.goal = min(max(position, self.joint.lower), self.joint.upper)
        self.most_speed, self.goal_speed = self.joint.speed, speed if self.goal == position else 0.0

    def run(self, speed: float) -> None:
        self.goal = self.joint.upper if speed > 0 else self.joint.lower
        self.most_speed, self.goal_speed = min(abs(speed), self.joint.speed), 0.0

    def control(self, position: float, step: float) -> float:
        """Advance by one step, and give the actuator's control."""
        way, most, leash = self.goal - position, self.most_speed, self._leash
        speed = way / _LAG
        if speed * speed > self._braking * abs(way) or math.isinf(way):
            speed = math.copysign(math.sqrt(self._braking * abs(way)), way)
        speed = min(max(speed + self.goal_speed, -most), most)
        lead = self.lead = min(max(self.lead, position - leash), position + leash)
        self.lead += speed * step
        return lead + speed * HOLDING_TIME
