"""Move three machines on TF, which keep moving soil for as long as they run and stay on the same ground."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from worksite import Scoop, Waypoint, at, dozer_blade, dump_bed, row_of, turned

from soilsim_ros.tf.transform import Transform

Keyframes = Sequence[tuple[float, Waypoint]]  # with their seconds into a lap
Link = tuple[str, str, Transform]  # parent, child

_SCOOP = Scoop()
SHAPES = {"bucket": _SCOOP.shape, "bed": dump_bed(), "blade": dozer_blade()}

_LAP_SECONDS = 20.0
_PIT, _PAD = Transform(-40.0, 25.0), Transform(55.0, -30.0)
# Between `map` and each tool. All of these move.
_CHAINS = {
    "bucket": ("excavator/odom", "excavator/base", "cab", "boom", "arm"),
    "bed": ("truck/odom", "truck/base"),
    "blade": ("dozer/odom", "dozer/base", "push_frame"),
}
_WHEELS = 7  # which make the transforms 20

_DUMPED = _SCOOP.dump()[-1]
_PARKED, _AT_THE_CUT = at(-1.8, 3.9, 0.4), at(-0.8, 0.0, 0.9)
# The truck tips each load back into the cut.
_DIGGING: Keyframes = [
    *zip((0, 1.5, 4, 5, 6, 8.5, 10), _SCOOP.cycle(), strict=True),
    (11, at(0.0, 3.3, 4.0, 1.3, 1.2)),
    (17, at(-5.0, 2.0, 4.0, 0.35)),
    (20, _SCOOP.dig()[0]),
]
_HAULING: Keyframes = [
    (0, _PARKED),
    (10.5, _PARKED),
    (13, _AT_THE_CUT),
    (15, at(-0.8, 0.0, 0.9, -1.1)),
    (17, _AT_THE_CUT),
    (20, _PARKED),
]


def links(seconds: float) -> Iterator[Link]:
    lap, phase = divmod(seconds, _LAP_SECONDS)
    tools = {
        "bucket": _PIT @ _between(_DIGGING, phase),
        "bed": _PIT @ _between(_HAULING, phase),
        "blade": _PAD @ _between(_grading(lap), phase),
    }
    sway = Transform(*row_of(at(0.1 * math.sin(seconds), 0.0, 0.0, yaw=0.002 * math.cos(seconds))))
    for tool, pose in tools.items():
        mount = Transform()
        for parent, child in pairwise(("map", *_CHAINS[tool])):
            link = Transform(*pose.position) if child.endswith("/base") else sway
            mount @= link
            yield parent, child, link
        yield _CHAINS[tool][-1], tool, mount.inverse() @ pose
    for wheel in range(_WHEELS):
        yield "truck/base", f"wheel_{wheel}", Transform(*row_of(at(wheel, 1.0, 0.5, seconds)))


def _grading(lap: float) -> Keyframes:
    """It cuts a slope, and each lap cuts it facing another way."""
    way = [at(-5, 0, 1.5), at(-4, 0, -0.15), at(4, 0, 0.15), at(5, 0, 1.5)]
    turn = 2.4
    waypoints = turned(way, turn * lap) + turned(way[:1], turn * (lap + 1))
    return list(zip((0, 2, 13, 15, 20), waypoints, strict=True))


def _between(keyframes: Keyframes, phase: float) -> Transform:
    index = bisect_right(keyframes, phase, key=lambda keyframe: keyframe[0])
    (before, start), (after, end) = keyframes[index - 1], keyframes[index]
    return Transform(*row_of(start)).towards(Transform(*row_of(end)), (phase - before) / (after - before))
