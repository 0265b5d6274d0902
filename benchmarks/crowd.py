"""Move any number of buckets on TF. They stand 12 m apart, and dig and dump out of step."""

import math
from typing import Any

from measuring import SPEED
from worksite import Scoop, path_through, turned

from soilsim_ros.tf.transform import Transform

RATE = 50  # of each machine's TF
_SPACING = 12.0
_LAPS = 7  # each faces another way
_SCOOP = Scoop()


def bucket_parameters() -> dict[str, Any]:
    """With lists of its own, since ROS reads no aliases in YAML."""
    base, teeth = [0.0, 0.0, -_SCOOP.height], [_SCOOP.length, 0.0, -_SCOOP.height]
    return {"shape": "bucket", "joint": [0, 0, 0], "base": base, "teeth": teeth, "width": _SCOOP.width}


class Crowd:
    def __init__(self, count: int) -> None:
        self.names = [f"tool_{number}" for number in range(count)]
        self._side = math.ceil(math.sqrt(count))
        laps = [each for lap in range(_LAPS) for each in turned(_SCOOP.cycle(), lap * math.tau / _LAPS)]
        self._path = [Transform(*row) for row in path_through(laps + laps[:1], SPEED / RATE).tolist()]

    @property
    def parameters(self) -> dict[str, Any]:
        """The size of a level site and the bodies. All else is left at its default."""
        buckets = {f"{name}.{key}": each for name in self.names for key, each in bucket_parameters().items()}
        return {"terrain.size": [self._side * _SPACING] * 2, "bodies": self.names, **buckets}

    def links(self, number: int, tick: int) -> list[tuple[str, str, Transform]]:
        """Of one machine: its base, which stands, and its bucket."""
        name = self.names[number]
        x, y = ((index - (self._side - 1) / 2) * _SPACING for index in divmod(number, self._side))
        phase = number * len(self._path) // len(self.names)
        bucket = self._path[(tick + phase) % len(self._path)]
        return [("map", f"{name}/base", Transform(x, y)), (f"{name}/base", name, bucket)]
