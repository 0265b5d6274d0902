"""`Scoop-v0`: fill the bucket, and lift it clear."""

from typing import Any

import numpy as np

from .._support.arguments import number
from ..machines.parts import Floats
from .base import EarthworkEnv
from .rig import DRIVE
from .sites import mound, rolling_ground

FULL = 0.8  # of the struck capacity
_BURIED_SHARE = 0.25  # of a load's worth that it has while it is still deep in the ground
_DEEP, _CLEAR = -0.3, 0.1  # of the tool's size: its clearances between which the rest is earned
_JOULES_A_CUBIC_METRE = 2e6  # of capacity, at which the score is halved


class ScoopEnv(EarthworkEnv):
    """Fill the bucket, and lift it clear of the ground, in 15 s.

    | | by default |
    | --- | --- |
    | actions | the levers of the excavator's boom, arm and bucket, from -1 to 1 |
    | observations | the 54 numbers that every task has; see docs/reference/envs.md |
    | score | the payload over the struck capacity: a quarter in the ground, and all once it is lifted |
    | | less some percent for the work of the bucket |
    | success | it is clear of the ground, and at least 80% full; that ends the episode |
    """

    default_machine, ends_at_success = "excavator", True

    def __init__(self, *arguments: Any, capacity: float | None = None, **options: Any) -> None:
        """`capacity` is the bucket's struck capacity in m³, in place of the one measured from its mesh."""
        super().__init__(*arguments, **options)
        self.capacity = self.rig.capacity.volume if capacity is None else number("capacity", capacity, 1e-9)
        if capacity is None and self.capacity < 0.005 * self.rig.size**3:
            raise ValueError(f"{self.rig.tool} holds no soil at any pitch: give a machine with a bucket")

    def _default_levers(self) -> list[str]:
        """With fewer than three joints, as a loader, it must drive into the soil."""
        levers = [hinge.joint.name for hinge in self.rig.hinges if not hinge.is_upright]
        return levers + [DRIVE] * (len(levers) < 3 and bool(self.rig.model.gear))

    def _bounds(self) -> tuple[float, float, float, float]:
        rig = self.rig
        side = max(rig.high[1], -rig.low[1], rig.width / 2) + 0.7 * rig.size
        behind, ahead = (1.3, 2.5) if self._drives else (0.3, 0.5)
        return rig.low[0] - behind * rig.size, -side, rig.reach + ahead * rig.size, side

    def _random_ground(self, x: Floats, y: Floats) -> Floats:
        """It is even under the machine. Ahead is a hump or a hollow, or a pile to drive into."""
        rig, random = self.rig, self.np_random
        ground = rolling_ground(random, x, y, 0.06 * rig.size, 2 * rig.size)
        if self._drives:
            start, height = rig.corners[:, 0].max(), random.uniform(0.35, 0.55)
            middle = start + random.uniform(1.3, 1.6) * rig.size, 0.0
        else:
            start, height = rig.high[0], random.uniform(-0.2, 0.25)
            middle = random.uniform(0.5, 0.8) * rig.reach, random.uniform(-0.5, 0.5) * rig.size
        ground += height * rig.size * mound(x, y, middle, (0.8 * rig.size, 1.2 * rig.size))
        ground *= np.clip((x[:, None] - start) / rig.size, 0.0, 1.0)
        if not self._drives:  # so that the bucket starts clear of it
            aside = np.maximum(abs(x[:, None] - rig.corners[:, 0].mean()) - rig.size / 2, 0.0)
            ground = np.minimum(ground, max(rig.corners[:, 2].min() - 0.15 * rig.size, 0.0) + aside / 3)
        rise_x, rise_y = random.uniform(-0.04, 0.04, 2)
        return np.asarray(ground + rise_x * x[:, None] + rise_y * y)

    def _judge(self) -> dict[str, Any]:
        fill, clearance = self.gauges.payload / self.capacity, self.gauges.clearance / self.rig.size
        lifted = min(max((clearance - _DEEP) / (_CLEAR - _DEEP), 0.0), 1.0)
        # Work only takes from what is earned. As a cost of its own, it teaches a learner to shun the ground.
        thrift = 1 / (1 + max(self.tool.work, 0.0) / (_JOULES_A_CUBIC_METRE * self.capacity))
        score = fill * (_BURIED_SHARE + (1 - _BURIED_SHARE) * lifted) * thrift
        return {"score": score, "fill": fill, "is_success": lifted == 1 and fill >= FULL}
