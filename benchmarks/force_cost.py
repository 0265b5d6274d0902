"""Measure what cohesion, swell and reading the force add to the cost of a dig."""

import time

import numpy as np
from measuring import steps_through
from worksite import PLAIN_SOIL, Scoop, Worksite, turned

from soilsim_core import Soil

SCOOP = Scoop()


def dig_seconds(heading: float, soil: Soil, *, reads_forces: bool) -> float:
    dig = turned(SCOOP.dig(), heading)
    site, steps = Worksite(SCOOP.shape, dig[0], soil=soil), steps_through(dig)
    wrenches, start = [], time.perf_counter()
    for step in steps:
        site.sim.step(step)
        if reads_forces:
            wrenches.append((site.tool.force, site.tool.torque))
    return time.perf_counter() - start


def forces_in_loam(runs: int) -> str:
    loam, ratios = Soil.preset("loam"), []
    for heading in np.radians([0, 22, 45]):
        times = [
            (
                dig_seconds(heading, loam, reads_forces=True),
                dig_seconds(heading, PLAIN_SOIL, reads_forces=False),
            )
            for _ in range(4 * runs)
        ]
        ratios.append(np.divide(*np.min(times, axis=0)))
    return (
        f"A dig in loam, with force and torque read at every step, takes {min(ratios):.2f} to "
        f"{max(ratios):.2f} times as long as in plain soil without."
    )
