"""Measure the time and memory of a piece of work."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from timeit import Timer
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from worksite import Waypoint, path_through

from soilsim_core import Pose, Simulator

RATE = 100  # poses a second
SPEED = 1.0  # metres a second
FORKSERVER = multiprocessing.get_context("forkserver")
SHARED = Path(__file__).parents[1] / os.environ.get("SOILSIM_SHARED", "../shared")
Result = TypeVar("Result")
Row = tuple[str, str, str, float, str]  # feature, interface, input, seconds, comparison

_BATCH_SECONDS = 0.002  # long enough that reading the clock does not count
_REPEAT_SECONDS = 0.2


def seconds_of(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def fastest(call: Callable[..., object], *arguments: object) -> float:
    """The seconds of a call that does the same each time. The first, which may import, is left out."""
    first = seconds_of(call, *arguments)
    timer, calls = Timer(partial(call, *arguments)), 1 + int(_BATCH_SECONDS / first)
    return min(timer.repeat(1 + int(_REPEAT_SECONDS / (calls * first)), calls)) / calls


def python_seconds(folder: Path, *arguments: str) -> float:
    """From start to exit, at best of three."""
    run = partial(subprocess.run, [sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
    return min(seconds_of(run) for _ in range(3))


def spelled(seconds: float) -> str:
    """To three figures."""
    rounded = float(f"{seconds:.3g}")
    unit, size = ("s", 1.0) if rounded >= 1 else ("ms", 1e-3) if rounded >= 1e-3 else ("µs", 1e-6)
    return f"{rounded / size:g} {unit}"


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_new_process(function: Callable[..., Result], *arguments: object) -> Result:
    """So that one measurement's peak memory does not hide the next one's."""
    with ProcessPoolExecutor(1, FORKSERVER) as pool:
        return pool.submit(function, *arguments).result()


def steps_through(waypoints: Sequence[Waypoint]) -> list[dict[str, Pose]]:
    return [{"tool": Pose(row[:3], row[3:])} for row in path_through(waypoints, SPEED / RATE)]


def time_steps(sim: Simulator, steps: Sequence[dict[str, Pose]]) -> NDArray[np.float64]:
    stamps = [time.perf_counter()]
    for step in steps:
        sim.step(step)
        stamps.append(time.perf_counter())
    return np.diff(stamps)
