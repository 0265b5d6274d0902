"""`Trench-v0`: dig to a design, and pile the spoil."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..design import CutFill
from ..machines.parts import Floats
from .designed import DesignedEnv
from .sites import Site, rolling_ground

DONE = 0.7  # the score
_END_SLOPE = 0.7  # a bucket cannot cut an upright end
_NEGLIGIBLE = 0.01  # of the trench's volume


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

    Beyond the trench, the ground is to stay as it was. So spill and digging astray both lower `dug`.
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
        ground = site.sim.heights()
        design = site.design or site.surface(ground - self._random_cut(site))
        heights = design.heights()
        wanted = np.where(np.isnan(heights), ground, heights)  # with no work, it is to stay as it is
        self._note_design(site, site.surface(wanted))
        spoil, is_for_spoil = self._place_for_spoil(site, abs(ground - wanted))
        self._surfaces = (
            site.surface(np.where(is_for_spoil | self._is_under_machine(site), np.nan, wanted)),
            site.surface(np.where(is_for_spoil, ground, np.nan)),
        )
        self._lost = site.sim.ledger.left
        return replace(site, design=design, spoil=spoil)

    def _random_cut(self, site: Site) -> Floats:
        """The depth of the trench in each cell."""
        rig, random, (ahead, left) = self.rig, self.np_random, site.cells_from_start()
        middle, half = random.uniform(0.56, 0.6) * rig.reach, random.uniform(0.16, 0.19) * rig.reach
        depth = random.uniform(0.25, 0.4) * rig.size
        side = rig.width / 2 + 0.6 * site.sim.terrain.cell_size  # steel takes up whole cells
        return np.asarray(np.clip((half - abs(ahead - middle)) * _END_SLOPE, 0.0, depth) * (abs(left) < side))

    def _place_for_spoil(
        self, site: Site, work: Floats
    ) -> tuple[tuple[float, float, float], NDArray[np.bool_]]:
        """The circle and its cells. Its own is to one side, or as far round as is clear of the work."""
        rig, terrain = self.rig, site.sim.terrain
        side, bearing = self.np_random.choice((-1, 1)), self.np_random.uniform(0.75, 1.0)
        turns = [way * (bearing + further) for further in (0.0, 0.6, 1.2, 1.8) for way in (side, -side)]
        ways = 0.62 * rig.reach * np.column_stack([np.cos(turns), np.sin(turns), np.zeros(len(turns))])
        own = [(*site.start.apply(way)[:2], 1.1 * rig.size) for way in ways]
        for x, y, radius in [site.spoil] if site.spoil else own:
            is_in = np.hypot(terrain.x[:, None] - x, terrain.y - y) <= radius
            if not np.isnan(work[is_in]).all() and np.nansum(work[is_in]) <= _NEGLIGIBLE * np.nansum(work):
                return (x, y, radius), is_in
        raise ValueError(
            "the place for the spoil is off the site, or on the work: give the Site another spoil"
        )

    def _is_under_machine(self, site: Site) -> NDArray[np.bool_]:
        """Its own ruts are no fault."""
        (ahead, left), margin = site.cells_from_start(), self.rig.size / 4
        low, high = self.rig.low - margin, self.rig.high + margin
        return np.asarray((low[0] < ahead) & (ahead < high[0]) & (low[1] < left) & (left < high[1]))

    def _attach(self) -> None:
        self._works = [CutFill(self.sim, surface) for surface in self._surfaces]

    def _amiss(self) -> float:
        trench, pile = (each.remaining() for each in self._works)
        # Soil that only lies on a buried bucket has left the height field, but not the trench.
        lying = self.tool.soil_volume - self.tool.payload_volume
        return trench.cut + trench.fill + pile.fill + (self.sim.ledger.left - self._lost) + lying

    def _judge(self) -> dict[str, Any]:
        dug = 1 - self._amiss() / self._volume
        piled = min(self._works[1].remaining().cut / self._volume, dug)
        score, is_empty = (dug + piled) / 2, self.tool.soil_volume < _NEGLIGIBLE * self._volume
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
