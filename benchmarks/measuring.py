"""Measure the time and memory of a piece of work."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from worksite import Waypoint, path_through

from soilsim_core import Pose, Simulator

RATE = 100  # poses a second
SPEED = 1.0  # metres a second
FORKSERVER = multiprocessing.get_context("forkserver")
Result = TypeVar("Result")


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
