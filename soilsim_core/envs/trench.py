"""`Trench-v0`: dig to a design, and pile the spoil."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..design import CutFill
from ..machines.parts import Floats
from .designed import DesignedEnv
from .sites import Site, rolling_ground

DONE = 0.7  # the score
_END_SLOPE = 0.7  # a bucket cannot cut an upright end
_EMPTY = 0.01  # of the trench's volume


class TrenchEnv(DesignedEnv):
    """Dig a trench ahead of the machine, and pile its spoil in a circle to one side, in 200 s.

    | | by default |
    | --- | --- |
    | actions | the levers of the excavator's swing, boom, arm and bucket, from -1 to 1 |
    | observations | 233 numbers: those of every task, those of a design, and the place for the pile |
    | score | the mean of `dug` and `piled` |
    | `dug` | 1, less the volume between ground and design over what it was at the start |
    | `piled` | the volume in the circle over that same first volume, but no more than `dug` |
    | success | the score is at least 0.7, and the bucket is empty |

    Its own design is the ground as it was, but for the trench. So spill and digging astray both lower `dug`.
    """

    default_machine = "excavator"
    soils = "loam", "clay"  # in which a trench stands

    def _default_levers(self) -> list[str]:
        return [hinge.joint.name for hinge in self.rig.hinges]

    def _bounds(self) -> tuple[float, float, float, float]:
        reach = self.rig.reach + self.rig.size / 2
        return self.rig.low[0] - self.rig.size, -reach, reach, reach

    def _random_ground(self, x: Floats, y: Floats) -> Floats:
        rig, (rise_x, rise_y) = self.rig, self.np_random.uniform(-0.03, 0.03, 2)
        ground = rolling_ground(self.np_random, x, y, 0.04 * rig.size, 3 * rig.size)
        ground *= np.clip((np.hypot(x[:, None], y) - rig.high[0]) / rig.size, 0.0, 1.0)
        return np.asarray(ground + rise_x * x[:, None] + rise_y * y)

    def _laid_out(self, site: Site) -> Site:
        rig, random, ground = self.rig, self.np_random, site.sim.heights()
        ahead, left = site.cells_from_start()
        if site.spoil is None:
            bearing = random.choice((-1, 1)) * random.uniform(0.75, 1.0)
            x, y, _ = site.start.apply(
                (0.62 * rig.reach * math.cos(bearing), 0.62 * rig.reach * math.sin(bearing), 0)
            )
            site = replace(site, spoil=(x, y, 1.1 * rig.size))
        if site.design is None:
            middle, half, depth = random.uniform((0.56, 0.16, 0.25), (0.6, 0.19, 0.4)) * (
                rig.reach,
                rig.reach,
                rig.size,
            )
            side = rig.width / 2 + 0.6 * site.sim.terrain.cell_size  # steel takes up whole cells
            cut = np.clip((half - abs(ahead - middle)) * _END_SLOPE, 0.0, depth) * (abs(left) < side)
            site = replace(site, design=site.surface(ground - cut))
        assert site.design
        assert site.spoil
        self._with_design(site, site.design)

        x, y, radius = site.spoil
        is_for_spoil = np.hypot(site.sim.terrain.x[:, None] - x, site.sim.terrain.y - y) <= radius
        if np.isnan(ground[is_for_spoil]).all():
            raise ValueError(
                f"the place for the spoil, at ({x:.2f}, {y:.2f}), is off the site: give the Site a spoil"
            )
        # The machine's own ruts are no fault.
        margin = rig.size / 4
        is_under = (rig.low[0] - margin < ahead) & (ahead < rig.high[0] + margin)
        is_under &= (rig.low[1] - margin < left) & (left < rig.high[1] + margin)
        design = np.where(np.isnan(site.design.heights()), ground, site.design.heights())
        self._surfaces = (
            site.surface(np.where(is_for_spoil | is_under, np.nan, design)),
            site.surface(np.where(is_for_spoil, ground, np.nan)),
        )
        self._volume, self._lost = sum(CutFill(site.sim, self._surfaces[0]).remaining()), site.sim.ledger.left
        if not self._volume:
            raise ValueError("the design leaves nothing to do but under the machine and the spoil")
        return site

    def _attach(self) -> None:
        self._works = [CutFill(self.sim, surface) for surface in self._surfaces]

    def _judge(self) -> dict[str, Any]:
        trench, pile = (each.remaining() for each in self._works)
        amiss = trench.cut + trench.fill + pile.fill + (self.sim.ledger.left - self._lost)
        # Soil that only lies on a buried bucket has left the height field, but not the trench.
        amiss += self.tool.soil_volume - self.gauges.payload
        dug = 1 - amiss / self._volume
        piled = min(pile.cut / self._volume, dug)
        score, is_empty = (dug + piled) / 2, self.tool.soil_volume < _EMPTY * self._volume
        return {"score": score, "dug": dug, "piled": piled, "is_success": score >= DONE and is_empty}

    def _view_size(self) -> int:
        return super()._view_size() + 2

    def _view(self) -> list[Floats]:
        assert self.site.spoil
        root = self.machine.pose
        return [
            *super()._view(),
            np.subtract(self.site.spoil[:2], root.position[:2]) @ root.axes[:2, :2] / self.rig.reach,
        ]
