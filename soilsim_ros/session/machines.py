"""Run the driven machines beside the bodies on TF: take their commands, and keep them up with the clock."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from soilsim_core import Simulator
from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import RecurringWarning, Warn, blaming_parameter
from soilsim_ros.tf.stamps import SECOND

if TYPE_CHECKING:
    from soilsim_core.dynamics import Fleet, Machine

# Further behind the clock, they skip the rest. Catching up would leave no time for anything else.
_MOST_LAG = SECOND
_DRIVE = ""  # stands for cmd_vel among the names of joints


class Machines:
    """With no machine in the parameters or in a save, it never imports MuJoCo."""

    def __init__(self, settings: Settings, warn: Warn, advise: Callable[[str], object]) -> None:
        self._settings, self._warn, self._advise = settings, warn, advise
        self.fleet: Fleet | None = None
        self.stamp: int | None = None  # None until the clock has been seen
        self.dropped = dict.fromkeys(settings.machines, 0)  # commands
        self.skipped = 0  # nanoseconds
        # For each velocity that holds, by machine and joint: the fleet's time at its end, and any goal.
        self._expiries: dict[tuple[str, str], tuple[float, float | None]] = {}
        self._reported: set[str] = set()

    @property
    def running(self) -> Mapping[str, Machine]:
        return self.fleet.machines if self.fleet else {}

    def frame(self, machine: str, link: str) -> str:
        settings = self._settings.machines.get(machine)
        return (settings.frame_prefix if settings else f"{machine}/") + link

    def fleet_on(self, simulator: Simulator, saved: Fleet | None = None) -> Fleet | None:
        """The machines of a save stop where they were. Those that it lacks are put at their start."""
        if not (saved or self._settings.machines):
            return None
        with blaming_parameter("machines"):
            from soilsim_core.dynamics import Fleet

            fleet = saved if saved and saved.machines else Fleet(simulator)
            fleet.timestep = self._settings.clock.step
            for machine in fleet.machines.values():
                machine.stop()
            for name, settings in self._settings.machines.items():
                if name not in fleet.machines:
                    for body in [each for each in simulator.bodies if each.startswith(f"{name}/")]:
                        self._advise(f"{body} was saved without its machine, so any load is dropped")
                        simulator.remove_body(body)
                    fleet.add(name, settings.model, settings.position, settings.heading)
        return fleet

    def remarks(self) -> list[str]:
        """On the machines of a save that the parameters lack, or describe otherwise."""
        found = []
        for name, machine in self.running.items():
            if not (settings := self._settings.machines.get(name)):
                found.append(f"{name} is not in machines, so it takes no commands.")
            elif len({f"{model} {model.joints}" for model in (settings.model, machine.model)}) > 1:
                found.append(f"{name} is the saved machine, which is unlike its parameters.")
        return found

    def start(self, fleet: Fleet | None) -> None:
        self.fleet, self.stamp = fleet, None
        self._expiries.clear()
        self._reported.clear()

    def command_joints(
        self, name: str, joints: Sequence[str], positions: Sequence[float], velocities: Sequence[float]
    ) -> None:
        """As a JointState has them. Either list of values may be empty."""
        try:
            lengths, known = {len(positions), len(velocities)} - {0}, self._machine(name).model.joints
            if lengths != {len(joints)}:  # ros2_control names its mimics, and gives them no values
                joints = [joint for joint in joints if not (joint in known and known[joint].leader)]
            if lengths != {len(joints)} and (lengths or joints):
                raise ValueError(
                    "it needs a position, a velocity or both for each name. Efforts are not taken"
                )
            if len(set(joints)) < len(joints):
                raise ValueError("it names a joint twice")
            goals, speeds = (dict(zip(joints, each, strict=False)) for each in (positions, velocities))
            self._machine(name).command(goals, speeds)
        except (ValueError, KeyError) as error:
            self._drop(name, "joint_commands", error)
        else:
            for joint in joints:
                self._hold(name, joint, bool(speeds.get(joint)), goals.get(joint))

    def command_drive(self, name: str, linear: Sequence[float], angular: Sequence[float]) -> None:
        """As a Twist has them."""
        try:
            if not all(map(math.isfinite, [*linear, *angular])):
                raise ValueError("it is not finite")
            self._machine(name).drive(linear[0], angular[2])
        except ValueError as error:
            self._drop(name, "cmd_vel", error)
        else:
            self._hold(name, _DRIVE, bool(linear[0] or angular[2]), None)

    def advance(self, now: int) -> bool:
        """Take all the steps that end by `now`, and tell whether there is anything new to show."""
        if not (fleet := self.fleet):
            return False
        if self.stamp is None or now < self.stamp:
            self.stamp = now
            return True
        if now - self.stamp > _MOST_LAG:
            self.skipped += now - _MOST_LAG - self.stamp
            self.stamp = now - _MOST_LAG
        period = round(fleet.timestep * SECOND)
        count = (now - self.stamp) // period
        for _ in range(count):
            self._expire(fleet.time + fleet.timestep / 2)
            fleet.step()
        self.stamp += count * period
        for name, machine in fleet.machines.items():
            if machine.fault and name not in self._reported:
                self._reported.add(name)
                self._advise(f"{name} has stopped until a reset or a load: {machine.fault}")
        return count > 0

    def _machine(self, name: str) -> Machine:
        if name not in self.running:
            raise ValueError("no site has come yet")
        return self.running[name]

    def _hold(self, name: str, joint: str, is_moving: bool, goal: float | None) -> None:
        self._expiries.pop((name, joint), None)
        if is_moving and self.fleet:
            self._expiries[name, joint] = self.fleet.time + self._settings.machines[name].timeout, goal

    def _expire(self, time: float) -> None:
        for name, joint in [key for key, (end, _) in self._expiries.items() if end < time]:
            _, goal = self._expiries.pop((name, joint))
            if joint == _DRIVE:
                self.running[name].drive(0.0)
            else:
                self.running[name].command(None if goal is None else {joint: goal}, {joint: 0.0})

    def _drop(self, name: str, topic: str, error: Exception) -> None:
        self.dropped[name] += 1
        what = f"dropped a command on {name}/{topic}"
        self._warn(RecurringWarning(what, f"{what}: {error.args[0]}"))
