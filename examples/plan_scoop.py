"""Plan a full scoop that takes little work and stays under a limit of force, with a batch of simulators.

The cross-entropy method tries some hundred paths at once, and draws the next ones around the best.
It writes plan_scoop.png here.
"""

import time

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from soilsim_core import Batch, Bucket, Pose, Simulator, Soil, Stratum, Terrain

Floats = NDArray[np.float64]
FORCE_LIMIT, CAPACITY = 35e3, 0.84  # N and m³
TEETH = 1.4, -1.0  # x and z in the bucket's frame
COUNT, BEST, ROUNDS = 192, 16, 10
SHARES = np.linspace(0, 1, 80)  # of the way along a path


def teeth_of(plans: Floats) -> tuple[Floats, Floats, Floats]:
    """A plan is the length of the cut, its depth at three places, and the bucket's pitch at four."""
    length, depths, pitches = plans[:, :1], plans[:, 1:4], plans[:, 4:]
    knots = 0.0, 0.25, 0.5, 0.7, 0.9, 1.0
    weights = np.array([np.interp(SHARES, knots, row) for row in np.eye(len(knots))])
    ends = np.ones_like(length)
    z = np.hstack([0.05 * ends, -depths, 0.4 * ends, 1.3 * ends]) @ weights
    pitch = np.hstack([pitches, -0.62 * ends, -0.62 * ends]) @ weights  # it ends with its rim level
    return length * np.minimum(SHARES / 0.9, 1.0), z, pitch


def paths_of(plans: Floats) -> Floats:
    x, z, pitch = teeth_of(plans)
    cos, sin, zero = np.cos(pitch), np.sin(pitch), np.zeros_like(x)
    hinge = x - TEETH[0] * cos - TEETH[1] * sin, zero, z + TEETH[0] * sin - TEETH[1] * cos
    return np.stack([*hinge, zero, np.sin(pitch / 2), zero, np.cos(pitch / 2)], axis=-1)


strata = [Stratum(Soil.preset("clay"), depth=0.25)]
sim = Simulator(Terrain.flat((12.0, 4.0), 0.1, center=(3.0, 0.0)), Soil.preset("loam"), strata=strata)
sim.add_body("bucket", Bucket((0, 0, 0), (0, 0, -1), (TEETH[0], 0, TEETH[1]), 1.2), Pose((0, 0, 3)))
batch, random, start = Batch(sim, COUNT), np.random.default_rng(0), time.perf_counter()

mean = np.array([2.5, 0.4, 0.4, 0.4, 0.6, 0.4, 0.2, 0.0])
spread = np.array([0.8, 0.15, 0.15, 0.15, 0.2, 0.2, 0.2, 0.2])
best = mean
figure = Figure(figsize=(7, 4.6), layout="constrained")
side, forces = figure.subplots(2, sharex=True)
for number in range(ROUNDS):
    plans = np.vstack([best, random.normal(mean, spread, (COUNT - 1, len(mean)))])
    paths = paths_of(plans)
    batch.reset()
    batch.teleport({"bucket": paths[:, 0]})
    felt = batch.follow({"bucket": paths}, record=True)["bucket"]
    fill, work, force = (
        felt.payload_volume[:, -1] / CAPACITY,
        felt.work[:, -1],
        np.linalg.norm(felt.force, axis=2),
    )
    faults = np.maximum(1 - fill, 0) + np.maximum(force.max(axis=1) / FORCE_LIMIT - 1, 0)
    order = np.argsort(work / 1e6 + faults + 0.1 * (faults > 0))
    best, mean, spread = (
        plans[order[0]],
        plans[order[:BEST]].mean(axis=0),
        1.2 * plans[order[:BEST]].std(axis=0),
    )
    if number in (0, ROUNDS - 1):
        name, k = ("planned", order[0]) if number else ("first guess", 0)
        print(f"{name}: {fill[k]:.0%} full, {work[k] / 1e3:.0f} kJ, at most {force[k].max() / 1e3:.1f} kN")
        x, z, _ = teeth_of(plans)
        side.plot(x[k], z[k], label=name)
        forces.plot(x[k], force[k] / 1e3)
print(f"{COUNT * ROUNDS:,} scoops in {time.perf_counter() - start:.1f} s")

side.axhspan(-0.25, 0, color="#e6dac0")
side.axhspan(-0.6, -0.25, color="#b9c4d0")
side.set(ylabel="height of the teeth (m)", ylim=(-0.6, 0.5), title="Loam over clay")
side.legend()
forces.axhline(FORCE_LIMIT / 1e3, color="grey", linestyle="--")
forces.set(xlabel="along the cut (m)", ylabel="force (kN)", ylim=(0, 150))
figure.savefig("plan_scoop.png", dpi=110)
