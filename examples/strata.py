"""A trench through top soil into clay, until sloping rock stalls the bucket. Writes strata.png here."""

import math

import numpy as np
from matplotlib.figure import Figure

from soilsim_core import Bucket, Pose, Simulator, Soil, Stratum, Terrain

# Its origin is the middle of its teeth, and positive pitch lifts its heel.
BUCKET = Bucket(joint=(-1.1, 0, 0.8), base=(-1.1, 0, 0), teeth=(0, 0, 0), width=1.0)
MOST_FORCE = 150e3  # newtons that the machine can pull with
FULL = 0.4  # m³
COLOURS = {"loam": "#bdb38c", "clay": "#6b87a3", "rock": "#8f6b8a"}

SITE = Terrain.flat(size=(14.0, 16.0), cell_size=0.05)
CLAY_DEPTH = 0.5
ROCKHEAD = np.broadcast_to(-1.2 + 0.2 * SITE.x[:, None], SITE.shape)  # it crops out at x = 6


def pose(x: float, y: float, z: float, pitch: float) -> Pose:
    return Pose((x, y, z), (0, math.sin(pitch / 2), 0, math.cos(pitch / 2)))


def dig(sim: Simulator, depth: float) -> bool:
    """Ramp down, drag until the bucket is full, and dump beside the trench. Tells whether it filled."""
    bucket = sim.bodies["bucket"]
    for x in np.arange(-5.0, 4.0, 0.01):
        z = max(-0.4 * (x + 5), -depth)
        sim.step({"bucket": pose(x, 0, z, 0.4)})
        if (is_full := bucket.soil_volume > FULL) or -bucket.force[0] > MOST_FORCE:
            break
    if not is_full:
        print(f"{depth:.1f} m deep, as far as x = {x:.1f} m")
    for waypoint in (x, 0, z + 0.7, -0.6), (x, 0, 3, -0.6), (0, 4, 3, -0.6), (0, 4, 3, 1.5), (-5, 0, 3, 0.4):
        sim.step({"bucket": pose(*waypoint)})
    return is_full


def draw_section(sim: Simulator) -> None:
    middle = np.s_[:, SITE.shape[1] // 2]
    ground = sim.heights()[middle]
    bank = ground - sim.loose_depths()[middle]
    figure = Figure(figsize=(10, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(SITE.x, -2, ground, color="#9e6b40", linewidth=0, label="loose")
    tops = np.broadcast_arrays(0.0, -CLAY_DEPTH, ROCKHEAD[middle])
    for (name, colour), top in zip(COLOURS.items(), tops, strict=True):
        axes.fill_between(SITE.x, -2, np.minimum(top, bank), color=colour, linewidth=0, label=name)
    axes.set(xlabel="x (m)", ylabel="z (m)", xlim=SITE.x[[0, -1]], ylim=(-2, 1), aspect="equal")
    axes.legend(ncols=4, loc="upper left", frameon=False)
    figure.savefig("strata.png", dpi=100)


def main() -> None:
    strata = [
        Stratum(Soil.preset("clay"), depth=CLAY_DEPTH),
        Stratum(Soil.preset("rock"), surface=Terrain.from_heights(ROCKHEAD, SITE.cell_size)),
    ]
    sim = Simulator(SITE, Soil.preset("loam"), strata=strata)
    sim.add_body("bucket", BUCKET, pose(-5, 0, 3, 0.4))
    for depth in (0.2, 0.4, 0.6, 0.8, 1.0, 1.2):
        while dig(sim, depth):
            pass
    print(
        ", ".join(f"{volume:.2f} m³ of {name}" for name, volume in zip(COLOURS, sim.ledger.dug, strict=True))
    )
    draw_section(sim)


if __name__ == "__main__":
    main()
