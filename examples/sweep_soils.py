"""Sweep a soil's cohesion on Ray, and see what it costs a scripted excavator to fill its bucket.

With no argument, it starts a Ray on this computer. Give a cluster's address to use that.
"""

import sys
from dataclasses import replace
from functools import partial
from itertools import product

import gymnasium
import numpy as np

from soilsim_core import Soil
from soilsim_core.cluster import run_all
from soilsim_core.envs.operators import scripted
from soilsim_core.envs.rollouts import Env, rollout

COHESIONS = 0.0, 10e3, 30e3, 60e3, 120e3  # Pa
SEEDS = range(12)


def scoop(envs: dict[float, Env], job: tuple[float, int]) -> tuple[float, float]:
    """The score, and the kilojoules that the bucket spent."""
    cohesion, seed = job
    outcome = rollout(envs[cohesion], scripted, seed)
    return outcome.info["score"], envs[cohesion].get_wrapper_attr("tool").work / 1e3


envs = {
    cohesion: gymnasium.make("soilsim/Scoop-v0", soil=replace(Soil.preset("loam"), cohesion=cohesion))
    for cohesion in COHESIONS
}
results = run_all(partial(scoop, envs), product(COHESIONS, SEEDS), *sys.argv[1:2])
for cohesion, (score, work) in zip(
    COHESIONS, np.reshape(results, (-1, len(SEEDS), 2)).mean(axis=1), strict=True
):
    print(f"{cohesion / 1e3:4.0f} kPa: a score of {score:.2f}, for {work:.0f} kJ")
