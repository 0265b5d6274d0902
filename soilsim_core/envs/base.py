"""`EarthworkEnv`: what the tasks share: a machine on a new site, its levers, its limits and its senses."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from .._support.arguments import instance, number
from ..body import Body
from ..drawing.rendering import Shot, View, render
from ..dynamics import Fleet, Machine
from ..limits import MAX_CELL_SIZE, MIN_CELL_SIZE, TIMESTEPS
from ..machines import MachineModel
from ..machines.parts import Floats
from ..sensors import DepthCamera, Lidar
from ..simulator import Simulator
from ..soil import Soil
from ..terrain import Terrain
from ._library import gymnasium
from .gauges import BOUND, Gauges
from .rig import DRIVE, TURN, rig_of
from .senses import Senses
from .sites import SOILS, Site, random_soil, random_strata

if TYPE_CHECKING:
    from ..viewer import Viewer

RATE = 10  # actions a second
MACHINE = "machine"  # its name in the fleet
_TURN_RATE = 0.5  # rad/s, at full lever
_FRAME_SIZE = 480, 320
_LIVE = "machine", "tool", "_camera", "_works"  # attributes that are made anew for each fleet

Observation = NDArray[np.float32] | dict[str, NDArray[np.float32]]
SiteMaker = Callable[[Generator], Site | Simulator]


class EarthworkEnv(gymnasium.Env[Observation, NDArray[np.float32]]):
    """A task is a subclass, which lays out a site and scores the work on it. See docs/reference/envs.md.

    A step's reward is what the score has gained, so an episode's return is its last score. If the machine
    breaks a limit, the episode ends and the score is lost.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["human", "rgb_array"], "render_fps": RATE}  # type: ignore[misc]
    default_machine: ClassVar[str]
    # If an episode ended at a success after which more could be earned, it would pay to put that off.
    ends_at_success: ClassVar[bool] = False
    soils: ClassVar[Sequence[str]] = SOILS

    def __init__(
        self,
        machine: MachineModel | str | None = None,
        *,
        tool: str | None = None,
        levers: Iterable[str] | None = None,
        site: Site | Simulator | SiteMaker | None = None,
        soil: Soil | str | None = None,
        cell_size: float | None = None,
        timestep: float = 1 / 30,
        reward: Callable[[Any, float], float] | None = None,
        sensors: Mapping[str, Lidar | DepthCamera] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not isinstance(machine, MachineModel | str | None):
            raise TypeError(
                f"machine must be a MachineModel or a preset's name, not {type(machine).__name__}"
            )
        if not (site is None or callable(site) or isinstance(site, Site | Simulator)):
            raise TypeError(f"site must be a Site, a Simulator or a function, not {type(site).__name__}")
        if site is not None and (soil is not None or cell_size is not None):
            raise ValueError("a site has its own soil and cell_size: give either it or those")
        if not (reward is None or callable(reward)):
            raise TypeError(
                f"reward must be a function of the environment and its own reward, not {reward!r}"
            )
        if isinstance(levers, str):
            raise TypeError(f"levers must be a list of names, such as [{levers!r}]")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be 'human', 'rgb_array' or None, not {render_mode!r}")
        self.render_mode, self._given_site, self._reward = render_mode, site, reward
        self._soil = Soil.preset(soil) if isinstance(soil, str) else soil
        if self._soil is not None:
            instance("soil", self._soil, Soil)
        self._cell_size = number(
            "cell_size", 0.1 if cell_size is None else cell_size, MIN_CELL_SIZE, MAX_CELL_SIZE
        )
        self._substeps = round(1 / (RATE * number("timestep (s)", timestep, *TIMESTEPS)))
        if not math.isclose(self._substeps * timestep * RATE, 1, rel_tol=0.02):
            raise ValueError(f"timestep must divide {1 / RATE:g} s, as 1 / 30 and 0.01 do, not {timestep}")
        self.rig = rig_of(machine or self.default_machine, tool)
        self.levers = self.rig.checked_levers(self._default_levers() if levers is None else list(levers))
        joints = self.rig.model.joints
        self._speeds = {lever: joints[lever].speed for lever in self.levers if lever in joints}
        self._drives = len(self._speeds) < len(self.levers)
        self._senses = Senses(sensors or {}, self.rig.model)
        self._viewer: Viewer | None = None
        self._shown_at = -math.inf
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (len(self.levers),), np.float32)
        size = Gauges.count(len(self._speeds)) + self._view_size()
        self.observation_space = self._senses.space(gymnasium.spaces.Box(-BOUND, BOUND, (size,), np.float32))
        self._fleet: Fleet | None = None

    # ---- What a task gives ----

    def _default_levers(self) -> list[str]:
        raise NotImplementedError

    def _bounds(self) -> tuple[float, float, float, float]:
        """Of its own sites, on which the machine starts at the origin and faces along x."""
        raise NotImplementedError

    def _random_ground(self, x: Floats, y: Floats) -> Floats:
        raise NotImplementedError

    def _laid_out(self, site: Site) -> Site:
        """With the design and the place for spoil that the task needs."""
        return site

    def _attach(self) -> None:
        """Take hold of whatever follows `sim`, after a reset and after a pickle."""

    def _begin(self) -> None:
        """Do what comes before the first observation."""

    def _judge(self) -> dict[str, Any]:
        """The entries of `info`, with `score` and `is_success`."""
        raise NotImplementedError

    def _view_size(self) -> int:
        return 0

    def _view(self) -> list[Floats]:
        """The part of an observation that is the task's own."""
        return []

    # ---- What users read ----

    @property
    def fleet(self) -> Fleet:
        if self._fleet is None:
            raise gymnasium.error.ResetNeeded("there is no site until the first reset()")
        return self._fleet

    @property
    def sim(self) -> Simulator:
        return self.fleet.sim

    @cached_property
    def machine(self) -> Machine:
        return self.fleet.machines[MACHINE]

    @cached_property
    def tool(self) -> Body:
        return self.machine.bodies[self.rig.tool]

    # ---- Gymnasium's ----

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options:
            raise ValueError(f"reset takes no options: give {', '.join(options)} to gymnasium.make")
        super().reset(seed=seed)
        self._fleet = None
        for name in _LIVE:
            vars(self).pop(name, None)
        site = self._laid_out(self._new_site())
        fleet = Fleet(site.sim, 1 / (RATE * self._substeps))
        fleet.add(MACHINE, self.rig.model, site.start.position[:2], site.heading)
        self._fleet, self.site = fleet, site
        self._attach()
        self._begin()
        self.gauges = Gauges(self.rig, list(self._speeds), self.machine, self._drives, site.sim.gravity)
        self.gauges.read(self.machine, self.tool, self.sim)
        if fault := self.gauges.broken_limit:
            raise ValueError(
                f"the machine breaks a limit as it starts, for {fault}: set its posture or position"
            )
        self._senses.start(self.np_random)
        info = self._judge()
        info["fault"] = ""
        self.score = float(info["score"])
        return self._observe(), info

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        machine, levers = self.machine, self._checked(action)
        machine.command(velocities={name: levers[name] * speed for name, speed in self._speeds.items()})
        if self._drives:
            machine.drive(
                levers.get(DRIVE, 0.0) * self.rig.model.max_speed, levers.get(TURN, 0.0) * _TURN_RATE
            )
        self.fleet.step(self._substeps)
        self.gauges.read(machine, self.tool, self.sim)
        info, fault = self._judge(), self.gauges.broken_limit
        info["fault"] = fault
        if fault:
            info.update(score=min(info["score"], 0.0), is_success=False)
        reward, self.score = info["score"] - self.score, info["score"]
        if self._reward:
            reward = number("the reward", float(self._reward(self, reward)))
        is_over = bool(fault) or (self.ends_at_success and info["is_success"])
        return self._observe(), reward, is_over, False, info

    def render(self) -> NDArray[np.uint8] | None:
        if self.render_mode == "rgb_array":
            return render(Shot.of(self.fleet), self._camera)
        if self.render_mode == "human":
            from ..viewer import Viewer  # which needs another extra

            self._viewer = self._viewer or Viewer()
            time.sleep(max(self._shown_at + 1 / RATE - time.monotonic(), 0.0))
            self._shown_at = time.monotonic()
            self._viewer.show(self.fleet, self.site.design, f"Score {self.score:.2f}")
        return None

    def close(self) -> None:
        if self._viewer:
            self._viewer.close()
        self._viewer = None

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _LIVE}
        return state | {"_viewer": None, "_shown_at": -math.inf}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A fleet's pickle holds a copy of its simulator."""
        vars(self).update(state)
        if self._fleet:
            self.site = replace(self.site, sim=self.sim)
            self._attach()

    def _new_site(self) -> Site:
        given, random = self._given_site, self.np_random
        if given is not None:
            site = given(random) if callable(given) else given
            if not isinstance(site, Site | Simulator):
                raise TypeError(f"site must return a Site or a Simulator, not {type(site).__name__}")
            return replace(site, sim=site.sim.copy()) if isinstance(site, Site) else Site(site.copy())
        left, bottom, right, top = self._bounds()
        cells = Terrain.flat(
            (right - left, top - bottom), self._cell_size, ((left + right) / 2, (bottom + top) / 2)
        )
        terrain = Terrain.from_heights(self._random_ground(cells.x, cells.y), cells.cell_size, cells.center)
        seed = int(random.integers(2**63))
        # Drawn in any case, so that one seed gives the same ground and design in every soil.
        soil, strata = random_soil(random, self.soils), random_strata(random, self.soils, self.rig.size / 2)
        return Site(
            Simulator(terrain, self._soil or soil, seed, strata=() if self._soil else strata), (0.0, 0.0)
        )

    def _checked(self, action: ArrayLike) -> dict[str, float]:
        levers = np.asarray(action, np.float64)
        if levers.shape != (len(self.levers),) or math.isnan(sum(map(abs, values := levers.tolist()))):
            raise ValueError(f"action must be a number for each of {', '.join(self.levers)}, not {action!r}")
        return {name: min(max(value, -1.0), 1.0) for name, value in zip(self.levers, values, strict=True)}

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        values = np.concatenate([*self.gauges.values, *self._view()], axis=None, dtype=np.float32)
        # A height with no ground is NaN, and so becomes the lowest.
        return self._senses.beside(np.minimum(np.fmax(values, -BOUND), BOUND), self.fleet, MACHINE)

    @cached_property
    def _camera(self) -> View:
        """It has the task's whole ground in view, from the machine's right."""
        left, bottom, right, top = self._bounds()
        level, start = self.gauges.start.position[2], self.site.start
        height = max(self.rig.reach * 0.6, 2 * self.rig.high[2])
        points = [(x, y / 2, level + z) for x in (left, right) for y in (bottom, top) for z in (-1, height)]
        return View(
            np.array([start.apply(point) for point in points]), _FRAME_SIZE, self.site.heading - 1.25, 0.5
        )
