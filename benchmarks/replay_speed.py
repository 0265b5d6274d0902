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
from typing import Any, NamedTuple

import crowd
import numpy as np
import yaml
from bag_writing import write_bag
from crowd import bucket_parameters
from measuring import SPEED
from tf_bytes import serialized_tf
from worksite import Scoop, Waypoint, at, path_through, turned

from soilsim_ros.tf.samples import Sample
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

SCOOP = Scoop()
START = 1_750_000_000 * SECOND
CHAIN = ["map", "base_link", "cab_link", "boom_link", "arm_link"]
ONE_BUCKET = {
    "terrain": {"size": [24.0, 24.0], "cell_size": 0.05},
    "soil": {"preset": "loam"},
    "bodies": ["scoop"],
    "scoop": bucket_parameters(),
}

Messages = Iterator[tuple[int, list[Sample]]]  # each with its time of recording


class Case(NamedTuple):
    description: str
    seconds: int
    messages: Messages
    parameters: dict[str, Any]
    storage: str = "mcap"
    options: tuple[str, ...] = ()


def shift() -> Iterator[list[Waypoint]]:
    """Work cycles, round and round a ring."""
    cycle = [at(x, y - 6, z, pitch, yaw) for x, y, z, pitch, yaw, _ in SCOOP.cycle()]
    for number in itertools.count():
        here, following = (turned(cycle, each * math.tau / 12.3) for each in (number, number + 1))
        yield [*here, following[0]]


def one_bucket(minutes: int, rate: int, transforms: int, storage: str = "mcap", noise: float = 0.0) -> Case:
    """Five links lead to the bucket, and any others lead elsewhere. All but the last may have noise."""
    others = [*itertools.pairwise(CHAIN), *(("base_link", f"part_{n}") for n in range(transforms - 5))]

    def messages() -> Messages:
        random = np.random.default_rng(0)
        poses = (pose for cycle in shift() for pose in path_through(cycle, SPEED / rate).tolist())
        for tick, pose in enumerate(itertools.islice(poses, 60 * minutes * rate)):
            stamp = START + tick * SECOND // rate
            errors = random.normal(0, noise, (len(others), 3)).tolist()
            samples = [
                (*frames, stamp, Transform(*error)) for frames, error in zip(others, errors, strict=True)
            ]
            yield stamp, [*samples, (CHAIN[-1], "scoop", stamp, Transform(*pose))]

    description = (
        f"{minutes} min at {rate} Hz, {transforms} transforms{' with noise' if noise else ''}, {storage}"
    )
    return Case(description, 60 * minutes, messages(), ONE_BUCKET, storage)


def many_buckets(count: int, seconds: int, *, share_stamps: bool) -> Case:
    """Each machine sends its own messages."""
    machines = crowd.Crowd(count)

    def messages() -> Messages:
        for tick, number in itertools.product(range(seconds * crowd.RATE), range(count)):
            stamp = START + tick * SECOND // crowd.RATE + (0 if share_stamps else 1000 * number)
            yield (
                stamp,
                [(parent, child, stamp, pose) for parent, child, pose in machines.links(number, tick)],
            )

    stamps = "the same stamps" if share_stamps else "their own stamps"
    description = f"{seconds} s of {count} buckets at {crowd.RATE} Hz with {stamps}, 10 rows a second"
    return Case(description, seconds, messages(), machines.parameters, options=("--table-rate", "10"))


def usage_of(case: Case) -> tuple[float, float]:
    """Seconds of CPU time, and megabytes."""
    with TemporaryDirectory() as folder:
        entries = ((time, "/tf", serialized_tf(samples)) for time, samples in case.messages)
        write_bag(Path(folder, "bag"), entries, case.storage)
        Path(folder, "site.yaml").write_text(yaml.safe_dump({"/**": {"ros__parameters": case.parameters}}))
        command = [sys.executable, "-m", "soilsim_ros.cli", "replay", "bag", "--params-file", "site.yaml"]
        with subprocess.Popen([*command, *case.options], cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the replay failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def rows() -> Iterator[tuple[str, str, str, float, str]]:
    """The feature, the interface, the input, the seconds and a comparison, for a small bag and two large."""
    for case in (one_bucket(1, 50, 5), one_bucket(10, 200, 20), many_buckets(100, 20, share_stamps=False)):
        seconds, _ = usage_of(case)
        speed = f"{case.seconds / seconds:.3g} times real time"
        yield "replay a bag", "soilsim replay", case.description, seconds, speed


def main() -> None:
    print("| bag | CPU time | against real time | peak memory |")
    print("| --- | --- | --- | --- |")
    for case in (
        one_bucket(1, 50, 5),
        one_bucket(10, 50, 5),
        one_bucket(10, 50, 5, "sqlite3"),
        one_bucket(60, 50, 5),
        one_bucket(10, 200, 20),
        one_bucket(10, 200, 20, noise=0.002),
        many_buckets(100, 60, share_stamps=True),
        many_buckets(100, 60, share_stamps=False),
    ):
        seconds, megabytes = usage_of(case)
        speed = case.seconds / seconds
        print(f"| {case.description} | {seconds:.1f} s | {speed:.3g}x | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
