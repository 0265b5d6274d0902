"""What the ground is made of."""

from dataclasses import dataclass

from ._arguments import number
from .limits import MAX_REPOSE_ANGLE, MIN_REPOSE_ANGLE


@dataclass(frozen=True)
class Soil:
    """Soil with no cohesion and no swell. `repose_angle` is the steepest slope that it holds, in radians."""

    repose_angle: float = 0.6

    def __post_init__(self) -> None:
        angle = number("repose_angle (radians)", self.repose_angle, MIN_REPOSE_ANGLE, MAX_REPOSE_ANGLE)
        object.__setattr__(self, "repose_angle", angle)
