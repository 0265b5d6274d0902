"""Parameters and motions that several tests share."""

import math
from itertools import pairwise

import numpy as np
import yaml

from soilsim_core import Terrain
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

TICK = SECOND // 25

PARAMETER_FILE = """\
/**:
  ros__parameters:
    frame_id: map
    terrain: {size: [16.0, 12.0], center: [0.0, 0.0], cell_size: 0.05}
    soil: {repose_angle: 0.6}
    bodies: [scoop]
    scoop:
      frame: bucket_link
      shape: bucket
      joint: [0, 0, 0]
      base: [0.0, 0.0, -1.0]
      teeth: [1.4, 0.0, -1.0]
      width: 1.2
"""


def bucket(name, frame):
    keys = {"frame": frame, "shape": "bucket", "joint": [0, 0, 0], "base": [0.0, 0.0, -1.0]}
    keys |= {"teeth": [1.4, 0.0, -1.0], "width": 1.2}
    return {f"{name}.{key}": value for key, value in keys.items()}


# What PARAMETER_FILE holds.
VALUES = {
    "frame_id": "map",
    "terrain.size": [16.0, 12.0],
    "terrain.center": [0.0, 0.0],
    "terrain.cell_size": 0.05,
    "soil.repose_angle": 0.6,
    "bodies": ["scoop"],
    **bucket("scoop", "bucket_link"),
}

# Loam over clay over rock, so shallow that DIG reaches them all. Save `rockhead()` as that file.
STRATA = {
    "soil.preset": "loam",
    "strata": ["clay", "bedrock"],
    "clay.depth": 0.1,
    "bedrock.preset": "rock",
    "bedrock.file": "rockhead.npy",
}

# A truck's bed of 4 by 3 m, open towards +x.
URDF = """\
<robot name="truck"><link name="bed">
  <collision><geometry><box size="4 3 0.1"/></geometry></collision>
  <collision><origin xyz="-1.95 0 0.3"/><geometry><box size="0.1 3 0.6"/></geometry></collision>
  <collision><origin xyz="0 1.45 0.3"/><geometry><box size="4 0.1 0.6"/></geometry></collision>
  <collision><origin xyz="0 -1.45 0.3"/><geometry><box size="4 0.1 0.6"/></geometry></collision>
</link></robot>
"""


def rockhead():
    """It is 0.2 m deep from x = 2 to x = 8, and absent elsewhere."""
    return Terrain.from_heights(np.full((6, 12), -0.2), 1.0, (5.0, 0.0))


def file_of(values):
    return yaml.safe_dump({"/**": {"ros__parameters": values}})


def yawed(angle, x=0.0, y=0.0, z=0.0):
    return Transform(x, y, z, qz=math.sin(angle / 2), qw=math.cos(angle / 2))


def pitched(angle, x=0.0, y=0.0, z=0.0):
    return Transform(x, y, z, qy=math.sin(angle / 2), qw=math.cos(angle / 2))


def path(*keys, steps=20):
    return [keys[0]] + [a.towards(b, k / steps) for a, b in pairwise(keys) for k in range(1, steps + 1)]


# The bucket of VALUES digs at x = 0 to 3, y = 2, and lifts its load; then carries it to y = -3 and tips it.
DIG = path(
    pitched(0.4, -1.0, 2.0, 2.0),
    pitched(0.15, 0.0, 2.0, 0.8),
    pitched(0.15, 2.0, 2.0, 0.8),
    pitched(-0.62, 2.5, 2.0, 0.9),
    pitched(-0.62, 2.5, 2.0, 3.0),
)
DUMP = path(DIG[-1], pitched(-0.62, 2.5, -3.0, 3.0), pitched(1.4, 2.5, -3.0, 3.0))
