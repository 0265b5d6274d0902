"""`Grade-v0`: doze a pad to a design."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..design import CutFill
from ..machines.parts import Floats
from .designed import DesignedEnv
from .rig import DRIVE, TURN
from .sites import Site, mound, rolling_ground

DONE = 0.9  # the share of the pad that is within the tolerance
_PAD_LENGTH, _PAD_WIDTH = 2.5, 1.5  # in widths of the blade
_RUN_UP = 0.5  # likewise, from the blade to the pad


class GradeEnv(DesignedEnv):
    """Bring a pad ahead of the machine to a level design, in 120 s.

    | | by default |
    | --- | --- |
    | actions | the dozer's levers to drive and turn, and to lift and tilt the blade, from -1 to 1 |
    | observations | 227 numbers: those of every task, and those of a design |
    | score | 1, less the volume between ground and design over what it was at the start |
    | success | 90% of the pad is within 5 cm of the design, and the score is at least 0.5 |
    """

    default_machine = "dozer"

    def _default_levers(self) -> list[str]:
        return [DRIVE, TURN, *(hinge.joint.name for hinge in self.rig.hinges)]

    def _pad(self) -> tuple[float, float, float]:
        """Its near and far ends, and half its width."""
        near = self.rig.corners[:, 0].max() + _RUN_UP * self.rig.width
        return near, near + _PAD_LENGTH * self.rig.width, _PAD_WIDTH * self.rig.width / 2

    def _bounds(self) -> tuple[float, float, float, float]:
        (_, far, half), length = self._pad(), float(self.rig.high[0] - self.rig.low[0])
        return self.rig.low[0] - 1.5 * length, -half - length, far + 2 * length, half + length

    def _random_ground(self, x: Floats, y: Floats) -> Floats:
        """Humps to cut and hollows to fill, on level ground."""
        random, (near, far, half), width = self.np_random, self._pad(), self.rig.width
        ground = rolling_ground(random, x, y, 0.005 * width, 2 * width)
        for sign, share in zip(random.permutation([1, 1, -1, -1]), (0.2, 0.4, 0.6, 0.8), strict=True):
            middle = near + share * (far - near), random.uniform(-0.5, 0.5) * half
            height = random.uniform(0.08, 0.14) if sign > 0 else -random.uniform(0.04, 0.08)
            ground += height * width * mound(x, y, middle, (0.25 * width, 0.4 * width))
        return ground

    def _laid_out(self, site: Site) -> Site:
        if site.design is None:
            near, far, half = self._pad()
            ahead, left = site.cells_from_start()
            ground = site.sim.heights()
            is_pad = (near < ahead) & (ahead < far) & (abs(left) < half) & ~np.isnan(ground)
            if not is_pad.any():
                raise ValueError(
                    "the site has no ground for a pad ahead of the machine: give the Site a design"
                )
            site = replace(site, design=site.surface(np.where(is_pad, np.median(ground[is_pad]), np.nan)))
        assert site.design
        self._note_design(site, site.design)
        return site

    def _attach(self) -> None:
        assert self.site.design
        self._works = CutFill(self.sim, self.site.design)

    def _amiss(self) -> float:
        return sum(self._works.remaining())

    def _judge(self) -> dict[str, Any]:
        score, within = 1 - self._amiss() / self._volume, self._works.share_within_tolerance()
        return {"score": score, "within_tolerance": within, "is_success": within >= DONE and score >= 0.5}
