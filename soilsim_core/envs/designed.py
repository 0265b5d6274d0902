"""What the tasks with a design share: they see how far the ground is from it."""

import math

import numpy as np

from ..machines.parts import Floats
from ..pose import Pose
from ..simulator import Simulator
from ..soil import Soil
from ..surfaces import refuse_other_cells
from ..terrain import Terrain
from .base import EarthworkEnv
from .gauges import MAP_SHAPE
from .sites import Site

_SITE_MAP = 12, 12
_SETTLING_SECONDS = 1.5
_DEPTH_UNIT = 0.1  # of the tool's size


class DesignedEnv(EarthworkEnv):
    """`job` is the middle of the work, turned as the machine starts, and `job_size` its sides."""

    def _new_site(self) -> Site:
        site = super()._new_site()
        if site.design:
            refuse_other_cells(site.design, site.sim.terrain, "the design")
        return site

    def _note_design(self, site: Site, design: Terrain) -> None:
        self.designed = Simulator(design, Soil())  # which can be sampled as the ground is
        i, j = np.nonzero(abs(site.sim.heights() - design.heights()) > site.sim.terrain.cell_size / 100)
        if not len(i):
            raise ValueError("the design leaves nothing to do: it is the ground, or lies only over holes")
        ahead, left = (each[i, j] for each in site.cells_from_start())
        middle = (ahead.min() + ahead.max()) / 2, (left.min() + left.max()) / 2, 0.0
        self.job = site.start @ Pose(middle)
        self.job_size = float(np.ptp(ahead)), float(np.ptp(left))

    def _amiss(self) -> float:
        """The m³ between the ground and the design."""
        raise NotImplementedError

    def _begin(self) -> None:
        """The machine first sinks into its place, so that its prints neither earn nor cost."""
        self.fleet.step(round(_SETTLING_SECONDS / self.fleet.timestep))
        self._volume = self._amiss()
        if not self._volume:
            raise ValueError("the design leaves nothing to do but under the machine")

    def _view_size(self) -> int:
        return 4 + math.prod(MAP_SHAPE) + math.prod(_SITE_MAP)

    def _view(self) -> list[Floats]:
        size, root = self.rig.size, self.machine.pose
        spacing = (max(self.job_size) + size) / _SITE_MAP[0]
        near = self.gauges.ground - self.designed.height_map(self.tool.pose, MAP_SHAPE, self.gauges.spacing)
        ground, design = (each.height_map(self.job, _SITE_MAP, spacing) for each in (self.sim, self.designed))
        depths = np.concatenate([near, ground - design], axis=None) / (_DEPTH_UNIT * size)
        depths[np.isnan(depths)] = 0.0
        axes = self.job.axes
        place = np.subtract(root.position, self.job.position) @ axes[:, :2] / self.rig.reach
        return [place, root.axes[:, 0] @ axes[:, :2], depths]
