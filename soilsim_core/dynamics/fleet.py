"""`Fleet`: driven machines that work one site, and step, copy and save together with it."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._saves.archive import write_archive
from .._support.arguments import instance, number, numbers
from .._support.errors import blaming
from .._support.files import AnyPath
from ..limits import TIMESTEPS
from ..machines import MachineModel
from ..machines.storing import restored_model, stored_model
from ..rays import Prop
from ..sensors import DepthCamera, Lidar, Scan, Sensor
from ..simulator import Simulator, opened_save
from ._mjcf import quaternion_of
from ._placing import standing_pose
from .machine import Machine


class Fleet:
    """The machines on a simulator's site. They feel the soil and their loads, but not each other's steel."""

    def __init__(self, sim: Simulator, timestep: float = 0.01) -> None:
        instance("sim", sim, Simulator)
        self._sim, self._timestep = sim, number("timestep (s)", timestep, *TIMESTEPS)
        self._machines: dict[str, Machine] = {}
        self._steps, self._restores = 0, sim._restores

    @property
    def sim(self) -> Simulator:
        return self._sim

    @property
    def timestep(self) -> float:
        return self._timestep

    @timestep.setter
    def timestep(self, seconds: float) -> None:
        seconds = number("timestep (s)", seconds, *TIMESTEPS)
        with self._sim._engine.lock:
            self._resume(self._capture() | {"timestep": seconds, "steps": round(self.time / seconds)})

    @property
    def time(self) -> float:
        """The seconds that it has been stepped for."""
        return self._steps * self._timestep

    @property
    def machines(self) -> Mapping[str, Machine]:
        return MappingProxyType(self._machines)

    @property
    def props(self) -> list[Prop]:
        """The links of all its machines, for `Simulator.raycast`."""
        with self._sim._engine.lock:
            return [prop for machine in self._machines.values() for prop in machine.props]

    @overload
    def sense(self, name: str, sensor: Lidar, random: np.random.Generator | None = None) -> Scan: ...
    @overload
    def sense(
        self, name: str, sensor: DepthCamera, random: np.random.Generator | None = None
    ) -> NDArray[np.float32]: ...
    def sense(
        self, name: str, sensor: Lidar | DepthCamera, random: np.random.Generator | None = None
    ) -> Scan | NDArray[np.float32]:
        """Read a sensor that is mounted on its `link` of the named machine. It sees every machine's links."""
        instance("sensor", sensor, Sensor)
        with self._sim._engine.lock:
            machine = self._named(name)
            pose = machine.link_pose(sensor.link) if sensor.link else machine.pose
            return sensor.read(self._sim, pose, props=self.props, random=random)

    def add(
        self, name: str, model: MachineModel, position: Iterable[float] = (0.0, 0.0), heading: float = 0.0
    ) -> Machine:
        """Stand a machine on the ground at x and y. Its bodies in `sim` are named `name/link`."""
        instance("name", name, str)
        instance("model", model, MachineModel)
        x, y = numbers("position", position, 2)
        with self._sim._engine.lock, blaming(name):
            if name in self._machines or any(f"{name}/{mount}" in self._sim.bodies for mount in model.mounts):
                raise ValueError("the site has a machine of that name already, or its bodies")
            pose = standing_pose(self._sim, model, x, y, number("heading", heading))
            start = (*pose[:3, 3].tolist(), *quaternion_of(pose).tolist())
            machine = self._machines[name] = Machine(self._sim, name, model, self._timestep, start)
        return machine

    def remove(self, name: str) -> None:
        """Take a machine away. Its load falls from where it lay."""
        with self._sim._engine.lock:
            for body in self._named(name).bodies.values():
                self._sim.remove_body(body.name)
            del self._machines[name]

    def step(self, count: int = 1) -> None:
        """Advance the machines and the soil by so many timesteps."""
        if operator.index(count) < 0:
            raise ValueError(f"count must be 0 or more, not {count}")
        for _ in range(count):
            with self._sim._engine.lock:
                is_put_back, self._restores = self._restores != self._sim._restores, self._sim._restores
                for machine in self._machines.values():
                    if is_put_back:  # or its bodies would dig their way to it
                        machine._coupling.teleport()
                    machine._step()
                self._steps += 1

    def copy(self) -> Fleet:
        """An independent site and fleet that go on exactly as these would."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def restore(self, saved: Fleet) -> None:
        """Become as `saved` is, in place: a copy of this fleet, made at any time, or one from its file."""
        instance("saved", saved, Fleet)
        with self._sim._engine.lock:
            self._sim.restore(saved._sim)
            self._resume(saved._capture())

    def save(self, path: AnyPath, overwrite: bool = True) -> None:
        """Write the site and the machines, with their models and commands, to one `.soilsim` file."""
        with self._sim._engine.lock:
            state, fleet = self._sim._stored(), self._capture()
        for machine in fleet["machines"]:
            machine["model"] = stored_model(machine["model"])
        write_archive(path, state | {"fleet": fleet}, overwrite)

    @classmethod
    def load(cls, path: AnyPath) -> Fleet:
        """One that goes on exactly as the saved one would have. A simulator's own save has no machines."""
        with opened_save(path) as state:
            fleet = cls(Simulator._from_state(state))
            if stored := state.get("fleet"):
                for machine in stored["machines"]:
                    machine["model"] = restored_model(machine["model"])
                fleet._resume(stored)
            return fleet

    def __getstate__(self) -> tuple[Simulator, dict[str, Any]]:
        with self._sim._engine.lock:
            return self._sim.copy(), self._capture()

    def __setstate__(self, state: tuple[Simulator, dict[str, Any]]) -> None:
        self._sim, self._machines = state[0], {}
        self._resume(state[1])

    def _named(self, name: str) -> Machine:
        if name not in self._machines:
            raise KeyError(f"there is no machine named {name!r}; the machines are {list(self._machines)}")
        return self._machines[name]

    def _capture(self) -> dict[str, Any]:
        machines = [
            {"name": name, "model": each.model, "start": each._start, "state": each._capture()}
            for name, each in self._machines.items()
        ]
        return {"timestep": self._timestep, "steps": self._steps, "machines": machines}

    def _resume(self, captured: dict[str, Any]) -> None:
        """The simulator has their bodies. A `Machine` stays valid if its name is among them."""
        known, self._restores = dict(self._machines), self._sim._restores
        self._timestep, self._steps = number("timestep", captured["timestep"], *TIMESTEPS), captured["steps"]
        self._machines.clear()  # in place, since `machines` gives out views of it
        for each in captured["machines"]:
            name, model, start = each["name"], each["model"], tuple(each["start"])
            machine = known.get(name)
            if not (machine and machine._is_still(model, self._timestep, start)):
                machine = machine or object.__new__(Machine)
                Machine.__init__(machine, self._sim, name, model, self._timestep, start)
            machine._resume(each["state"])
            self._machines[name] = machine
