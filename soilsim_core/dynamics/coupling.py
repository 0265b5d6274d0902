"""`Coupling`: join a MuJoCo model to a simulator, so that each pushes on the other."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._support.arguments import instance, number
from .._support.errors import blaming
from ..body import Body, TrackBody, body_of
from ..pose import Pose
from ..shapes import Mesh
from ..simulator import Simulator
from ._errors import MAX_SPEED
from ._library import mujoco
from ._machine import MachineSide
from ._soil import SoilSide
from ._solver import Solver


class Coupling:
    """MuJoCo moves some of its bodies through the soil, and the soil pushes back.

    `shapes` gives, for the name of each such body, its steel in that body's frame. Each is added to `sim`
    where `data.qpos` puts it, under that name or the one that `names` has for it. In place of a shape, give
    a `Body` that `sim` already has.
    """

    def __init__(
        self,
        sim: Simulator,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        shapes: Mapping[str, Mesh | Body],
        names: Mapping[str, str] | None = None,
    ) -> None:
        instance("sim", sim, Simulator)
        instance("model", model, mujoco.MjModel)
        instance("data", data, mujoco.MjData)
        instance("shapes", shapes, Mapping)
        if _sizes(data.model) != _sizes(model):
            raise ValueError("data is of another model: make it with mujoco.MjData(model)")
        machine = MachineSide(model, data, [_number_of(model, name) for name in shapes])
        poses = {name: Pose(*pose) for name, pose in zip(shapes, machine.poses(), strict=True)}
        self._join(sim, model, data, _added(sim, shapes, poses, names or {}), np.zeros(len(shapes)))

    def _join(
        self, sim: Simulator, model: Any, data: Any, bodies: dict[str, Body], belt_speeds: NDArray[np.float64]
    ) -> None:
        self._sim, self._model, self._data, self._bodies = sim, model, data, bodies
        self._belt_speeds = np.array(belt_speeds)
        self._tracks = {
            name: place for place, name in enumerate(bodies) if isinstance(bodies[name], TrackBody)
        }
        self._machine = MachineSide(model, data, [_number_of(model, name) for name in bodies])
        soil = SoilSide(
            sim._engine, [body._label for body in bodies.values()], sim.gravity, self._belt_speeds
        )
        self._solver = Solver(self._machine, soil)

    @property
    def sim(self) -> Simulator:
        return self._sim

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def data(self) -> mujoco.MjData:
        return self._data

    @property
    def bodies(self) -> Mapping[str, Body]:
        """The simulator's bodies, under MuJoCo's names for them."""
        return MappingProxyType(self._bodies)

    def drive(self, name: str, speed: float) -> None:
        """Run the belt of a `Track` at `speed` m/s from now on. Positive drives it along its x axis."""
        if name not in self._tracks:
            raise KeyError(f"there is no track named {name!r}; the tracks are {list(self._tracks)}")
        self._belt_speeds[self._tracks[name]] = number("speed (m/s)", speed, -MAX_SPEED, MAX_SPEED)

    def step(self) -> None:
        """Advance the model and the soil by `model.opt.timestep`. Call it in place of `mujoco.mj_step`.

        If the model blows up, this raises `InstabilityError`, and the step is not taken.
        """
        self._solver.step()

    def teleport(self) -> None:
        """Put the bodies where `data.qpos` now has them. Otherwise the next step digs its way there."""
        with self._sim._engine.lock:
            poses = zip(self._bodies.values(), self._machine.poses(), strict=True)
            self._sim.teleport({body.name: Pose(*pose) for body, pose in poses})

    def copy(self) -> Coupling:
        """An independent pair that goes on exactly as this one would. Only `model` is shared."""
        twin = object.__new__(type(self))
        with self._sim._engine.lock:
            sim, data = self._sim.copy(), mujoco.MjData(self._model)
            mujoco.mj_copyData(data, self._model, self._data)
        twins = {body._label: body for body in sim.bodies.values()}
        bodies = {
            name: twins.get(body._label) or body_of(sim._engine, body._label)  # if it has been removed
            for name, body in self._bodies.items()
        }
        twin._join(sim, self._model, data, bodies, self._belt_speeds)
        return twin

    __copy__ = copy

    def restore(self, saved: Coupling) -> None:
        """Become as `saved` is, in place: a copy of this coupling, made at any time."""
        instance("saved", saved, Coupling)
        if _labels(saved) != _labels(self) or _sizes(saved._model) != _sizes(self._model):
            raise ValueError("saved is not a copy of this coupling: it has other bodies or another model")
        if saved is not self:
            self._sim.restore(saved._sim)
            mujoco.mj_copyData(self._data, self._model, saved._data)
            self._belt_speeds[:] = saved._belt_speeds

    def __getstate__(self) -> tuple[Any, ...]:
        return self._sim, self._model, self._data, self._bodies, self._belt_speeds

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._join(*state)


def _labels(coupling: Coupling) -> list[object]:
    return [(name, body._label) for name, body in coupling._bodies.items()]


def _sizes(model: mujoco.MjModel) -> tuple[int, ...]:
    return model.nbuffer, model.nbody, model.nq, model.nv, model.nu, model.nC, model.narena


def _number_of(model: mujoco.MjModel, name: str) -> int:
    instance("the name of a body", name, str)
    found: int = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, name)
    if found < 0:
        names = [each for index in range(1, model.nbody) if (each := model.body(index).name)]
        raise KeyError(f"the model has no body named {name!r}; its bodies are {names}")
    return found


def _added(
    sim: Simulator, shapes: Mapping[str, Mesh | Body], poses: dict[str, Pose], names: Mapping[str, str]
) -> dict[str, Body]:
    """All of them, or none."""
    given = {name: shape for name, shape in shapes.items() if isinstance(shape, Body)}
    for name, body in given.items():
        if sim.bodies.get(body.name) is not body:
            raise ValueError(f"the body given for {name!r} is not in this simulator")
    if len({body.name for body in given.values()}) < len(given):
        raise ValueError("one body of the simulator is given for two of the model")
    new = {name: shape for name, shape in shapes.items() if not isinstance(shape, Body)}
    if not new:
        return given
    saved = sim.copy()
    try:
        for name, shape in new.items():
            instance(f"the shape of {name!r}", shape, Mesh)
            with blaming(repr(names.get(name, name))):
                given[name] = sim.add_body(names.get(name, name), shape, poses[name])
    except Exception:
        sim.restore(saved)
        raise
    return {name: given[name] for name in shapes}
