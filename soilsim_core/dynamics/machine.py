"""`Machine`: one driven machine of a fleet, with its commands and what its sensors read."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from .._support.arguments import instance, number
from ..body import Body
from ..limits import MAX_COMMAND
from ..machines import MachineModel
from ..machines.parts import Floats
from ..machines.postures import driven_joints, position_of
from ..machines.props import panels_of
from ..pose import Pose
from ..rays import Prop
from ..simulator import Simulator
from ._errors import InstabilityError
from ._library import mujoco
from ._mjcf import compiled, link_body, mount_body
from ._servo import Controller, Servo
from ._steering import Steering
from .coupling import Coupling

# The cosine of the tilt at which it has tipped over. Only its tools and its gear meet the soil, so it could
# not lie on its side.
_TIPPED = 0.5
_steering_of = lru_cache(maxsize=32)(Steering)  # at rest, to be copied


class Motion(NamedTuple):
    """Of the root link, along its own axes."""

    velocity: Floats  # m/s
    angular_velocity: Floats  # rad/s
    acceleration: Floats  # m/s², as an accelerometer reads it: upwards at rest


class Machine:
    """`Fleet.add` makes one. It holds its posture, and stands, until it is told otherwise."""

    def __init__(
        self, sim: Simulator, name: str, model: MachineModel, timestep: float, start: tuple[float, ...]
    ) -> None:
        """`start` is the root's position and MuJoCo's quaternion. Bodies that `sim` has already are kept."""
        self._name, self._model, self._timestep, self._start = name, model, timestep, start
        self._is_free = bool(model.gear)
        physics = compiled(model, timestep, sim.gravity, None if self._is_free else start)
        self._physics, self._data = physics, mujoco.MjData(physics)
        self._qpos, self._qvel = self._data.qpos, self._data.qvel
        self._gravity = physics.opt.gravity
        self._axes, self._last_qvel = self._data.xmat[1], np.zeros(physics.nv)
        found = {name: physics.joint(f"joint {name}") for name in model.joints}
        self._places = {name: int(joint.qposadr[0]) for name, joint in found.items()}
        self._dofs = {name: int(joint.dofadr[0]) for name, joint in found.items()}
        if self._is_free:
            self._qpos[:7] = start
        for joint in model.joints.values():
            self._qpos[self._places[joint.name]] = position_of(joint, model.posture)
        self._servos = {
            name: Servo(
                joint, self._places[name], model.posture[name], gain, physics.dof_M0[self._dofs[name]]
            )
            for (name, joint), gain in zip(
                driven_joints(model.links).items(), physics.actuator_gainprm[:, 0], strict=True
            )
        }
        self._controller = Controller(list(self._servos.values()), self._data, self._last_qvel)
        self._steering = copy(_steering_of(model)) if self._is_free else None
        self._mounts = {mount: mount_body(number) for number, mount in enumerate(model.mounts)}
        self._links = {link.name: physics.body(link_body(n)).id for n, link in enumerate(model.links)}
        self._fault: str | None = None
        names = {body: f"{name}/{mount}" for mount, body in self._mounts.items()}
        shapes = {
            body: sim.bodies.get(names[body]) or model.mounts[mount].shape
            for mount, body in self._mounts.items()
        }
        self._coupling = Coupling(sim, physics, self._data, shapes, names)

    @property
    def name(self) -> str:
        return self._name

    @property
    def model(self) -> MachineModel:
        return self._model

    @property
    def bodies(self) -> Mapping[str, Body]:
        """Its tools and wheels by their links' names, and `left_track` and `right_track`."""
        return MappingProxyType({mount: self._coupling.bodies[body] for mount, body in self._mounts.items()})

    @property
    def fault(self) -> str | None:
        """Why it has stopped for good where it is, if it has."""
        return self._fault

    @property
    def pose(self) -> Pose:
        """Of the root link."""
        x, y, z, qw, qx, qy, qz = self._qpos[:7].tolist() if self._is_free else self._start
        return Pose((x, y, z), (qx, qy, qz, qw))

    def link_pose(self, link: str) -> Pose:
        """On the site."""
        if link not in self._links:
            raise KeyError(f"{self._name} has no link {link!r}; its links are {', '.join(self._links)}")
        w, x, y, z = self._data.xquat[self._links[link]].tolist()
        return Pose(self._data.xpos[self._links[link]], (x, y, z, w))

    @property
    def props(self) -> list[Prop]:
        """Its links as its URDF draws them, for rays to meet. Each is named `machine/link`."""
        panels = panels_of(self._model)
        poses = {link: self.link_pose(link) for link in {panel.link for panel in panels}}
        return [Prop(f"{self._name}/{link}", shape, poses[link], color) for link, shape, color in panels]

    @property
    def motion(self) -> Motion:
        now, before = (self._qvel[:6], self._last_qvel[:6]) if self._is_free else np.zeros((2, 6))
        acceleration = (now[:3] - before[:3]) / self._timestep - self._gravity
        axes = self._axes.reshape(3, 3)
        return Motion(now[:3].dot(axes), now[3:].copy(), acceleration.dot(axes))

    @property
    def positions(self) -> dict[str, float]:
        """Of each joint, in radians or metres."""
        values = self._qpos.tolist()
        return {name: values[place] for name, place in self._places.items()}

    @property
    def velocities(self) -> dict[str, float]:
        values = self._qvel.tolist()
        return {name: values[dof] for name, dof in self._dofs.items()}

    @property
    def efforts(self) -> dict[str, float]:
        """What each joint's drive gave in the last step, in N·m or N. A mimic has no drive."""
        efforts, gained = dict.fromkeys(self._dofs, 0.0), (self._qvel - self._last_qvel).tolist()
        forces, dampings = self._data.actuator_force.tolist(), self._physics.actuator_biasprm[:, 2].tolist()
        for (name, servo), force, damping in zip(self._servos.items(), forces, dampings, strict=True):
            most = servo.joint.effort
            # MuJoCo reports the force at the start of the step, and damps by the speed at its end.
            force += damping * gained[self._dofs[name]] if abs(force) < most else 0.0
            efforts[name] = min(max(force, -most), most)
        return efforts

    def command(
        self, positions: Mapping[str, float] | None = None, velocities: Mapping[str, float] | None = None
    ) -> None:
        """Send the named joints to positions, or run them at velocities, until the next command for each.

        For a joint that has both, the velocity is that of its goal. Mimics pass over their commands.
        """
        goals, speeds = self._checked("positions", positions), self._checked("velocities", velocities)
        for name, servo in self._servos.items():
            if name in goals:
                servo.go_to(goals[name], speeds.get(name, 0.0))
            elif name in speeds:
                servo.run(speeds[name])

    def drive(self, speed: float, turn_rate: float = 0.0) -> None:
        """Drive ahead at `speed` m/s, and turn left at `turn_rate` rad/s, until the next call."""
        speed = number("speed (m/s)", speed, -MAX_COMMAND, MAX_COMMAND)
        turn_rate = number("turn_rate (rad/s)", turn_rate, -MAX_COMMAND, MAX_COMMAND)
        if not self._steering:
            raise ValueError(f"{self._name} has neither tracks nor wheels")
        self._steering.ask(speed, turn_rate)
        if (bend := self._steering.bend()) is not None:
            self._servos[self._model.steering].go_to(bend, 0.0)

    def stop(self) -> None:
        """Bring it and all its joints to a stand."""
        self.command(velocities=dict.fromkeys(self._servos, 0.0))
        if self._steering:
            self._steering.ask(0.0, 0.0)

    def __repr__(self) -> str:
        return f"<Machine {self._name!r}>"

    def _checked(self, argument: str, values: Mapping[str, float] | None) -> dict[str, float]:
        if values is None:
            return {}
        instance(argument, values, Mapping)
        for name in values:
            if name not in self._dofs:
                raise KeyError(f"{self._name} has no joint {name!r}; its joints are {', '.join(self._dofs)}")
        return {name: number(name, value, -MAX_COMMAND, MAX_COMMAND) for name, value in values.items()}

    def _step(self) -> None:
        if self._fault:
            return
        if self._steering and not self._steering.is_idle:
            self._steer(self._steering)
        self._controller.advance(self._timestep)
        try:
            self._coupling.step()
        except InstabilityError:
            self._halt("its motion has blown up: lower its speeds, or the timestep")
        except ValueError:
            self._halt("it has fallen off the site, or into a hole")
        if self._axes[8] < _TIPPED:
            self._halt("it has tipped over, or off the site")

    def _steer(self, steering: Steering) -> None:
        bend = self._qpos.item(self._places[self._model.steering]) if self._model.steering else 0.0
        for (name, _, per_metre), speed in zip(
            steering.runners, steering.advance(self._timestep, bend), strict=True
        ):
            if per_metre:
                self._servos[name].run(speed * per_metre)
            else:
                self._coupling.drive(self._mounts[name], speed)

    def _halt(self, fault: str) -> None:
        self._fault = fault
        self._qvel[:] = self._last_qvel[:] = self._data.actuator_force[:] = 0

    def _is_still(self, model: MachineModel, timestep: float, start: tuple[float, ...]) -> bool:
        """Whether it was made from these, and its bodies are still those of the simulator."""
        has_bodies = all(self._coupling.sim.bodies.get(body.name) is body for body in self.bodies.values())
        return has_bodies and (model, timestep, start) == (self._model, self._timestep, self._start)

    def _capture(self) -> dict[str, Any]:
        """All that changes, in plain values. No version of MuJoCo lays these out otherwise."""
        arrays = {name: getattr(self._data, name).copy() for name in _STATE_ARRAYS}
        return arrays | {
            "last_qvel": self._last_qvel.copy(),
            "belt_speeds": self._coupling._belt_speeds.copy(),
            "servos": [servo.state for servo in self._servos.values()],
            "steering": self._steering and [self._steering.wanted, self._steering.present],
            "fault": self._fault,
        }

    def _resume(self, state: dict[str, Any]) -> None:
        for name in _STATE_ARRAYS:
            getattr(self._data, name)[:] = state[name]
        self._last_qvel[:], self._coupling._belt_speeds[:] = state["last_qvel"], state["belt_speeds"]
        for servo, values in zip(self._servos.values(), state["servos"], strict=True):
            servo.state = values
        if self._steering:
            self._steering.wanted, self._steering.present = map(tuple, state["steering"])
        self._fault = state["fault"]
        mujoco.mj_kinematics(self._physics, self._data)


_STATE_ARRAYS = "qpos", "qvel", "qacc_warmstart", "actuator_force"
