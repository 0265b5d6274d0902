"""Measure the CPU time and memory of `soilsim replay`, from start to last file.

See docs/reference/replay.md.
"""

import itertools
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from bag_writing import tf, write_bag
from measuring import SPEED
from worksite import Scoop, Waypoint, at, path_through, turned

from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

SCOOP = Scoop()
START = 1_750_000_000 * SECOND
CHAIN = ["map", "base_link", "cab_link", "boom_link", "arm_link"]
PARAMETERS = {
    "terrain": {"size": [24.0, 24.0], "cell_size": 0.05},
    "soil": {"preset": "loam"},
    "bodies": ["scoop"],
    "scoop": {
        "shape": "bucket",
        "joint": [0, 0, 0],
        "base": [0.0, 0.0, -SCOOP.height],
        "teeth": [SCOOP.length, 0.0, -SCOOP.height],
        "width": SCOOP.width,
    },
}
# Minutes, hertz, transforms in a message, and storage.
BAGS = [
    (1, 50, 5, "mcap"),
    (10, 50, 5, "mcap"),
    (10, 50, 5, "sqlite3"),
    (60, 50, 5, "mcap"),
    (10, 200, 20, "mcap"),
]


def shift() -> Iterator[list[Waypoint]]:
    """Work cycles, round and round a ring."""
    cycle = [at(x, y - 6, z, pitch, yaw) for x, y, z, pitch, yaw, _ in SCOOP.cycle()]
    for number in itertools.count():
        here, following = (turned(cycle, each * math.tau / 12.3) for each in (number, number + 1))
        yield [*here, following[0]]


def entries(minutes: float, rate: int, transforms: int) -> Iterator[tuple[int, str, Any]]:
    """Five links lead to the bucket, and any others lead elsewhere."""
    still = [
        *itertools.pairwise(CHAIN),
        *(("base_link", f"part_{n}") for n in range(transforms - len(CHAIN))),
    ]
    rows = (row for cycle in shift() for row in path_through(cycle, SPEED / rate).tolist())
    for tick, row in enumerate(itertools.islice(rows, round(60 * minutes * rate))):
        stamp = START + tick * SECOND // rate
        samples = [(parent, child, stamp, Transform()) for parent, child in still]
        yield stamp, "/tf", tf([*samples, (CHAIN[-1], "scoop", stamp, Transform(*row))])


def row_for(minutes: int, rate: int, transforms: int, storage: str) -> str:
    with TemporaryDirectory() as folder:
        write_bag(Path(folder, "bag"), entries(minutes, rate, transforms), storage)
        Path(folder, "site.yaml").write_text(yaml.safe_dump({"/**": {"ros__parameters": PARAMETERS}}))
        command = [sys.executable, "-m", "soilsim_ros.replay", "replay", "bag", "--params-file", "site.yaml"]
        with subprocess.Popen(command, cwd=folder, stdout=sys.stderr) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the replay failed")
    seconds = usage.ru_utime + usage.ru_stime
    return (
        f"| {minutes} min, {storage} | {rate} Hz, {transforms} transforms | {seconds:.1f} s "
        f"| {60 * minutes / seconds:.0f}x | {usage.ru_maxrss / 1024:.0f} MB |"
    )


def main() -> None:
    print("| bag | `/tf` | CPU time | against real time | peak memory |")
    print("| --- | --- | --- | --- | --- |")
    for bag in BAGS:
        print(row_for(*bag), flush=True)


if __name__ == "__main__":
    main()
