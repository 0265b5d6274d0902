"""The force on a bucket over one dig, in three soils. Writes dig_forces.png here."""

import math

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain

# Its origin is the middle of its teeth, and positive pitch lifts its heel.
BUCKET = Bucket(joint=(-1.1, 0, 0.8), base=(-1.1, 0, 0), teeth=(0, 0, 0), width=1.0)

# Time, x, z and pitch. The teeth go down less steeply than the floor, which so stays clear of the cut.
KEYS = {
    "enter": (0.0, -0.2, 0.1, 0.6),
    "drag": (1.5, 0.6, -0.3, 0.5),
    "curl": (4.0, 2.6, -0.3, 0.3),
    "lift": (6.0, 3.4, 0.7, -0.6),
    "": (7.0, 3.4, 1.5, -0.6),
}
TIMES = np.arange(0, 7, 0.01)


def pose_at(time: float) -> Pose:
    times, *columns = np.transpose(list(KEYS.values()))
    x, z, pitch = (float(np.interp(time, times, column)) for column in columns)
    return Pose((x, 0, z), (0, math.sin(pitch / 2), 0, math.cos(pitch / 2)))


def dig(name: str) -> NDArray[np.float64]:
    sim = Simulator(Terrain.flat(size=(12.0, 6.0), cell_size=0.05), Soil.preset(name))
    bucket = sim.add_body("bucket", BUCKET, pose_at(0))
    forces = []
    for time in TIMES:
        sim.step({"bucket": pose_at(time)})
        forces.append(bucket.force)
    print(f"{name}: {bucket.payload_mass:.0f} kg for {bucket.work / 1e3:.1f} kJ")
    return np.array(forces)


def main() -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    back, up = figure.subplots(1, 2)
    for name in ("sand", "loam", "clay"):
        kilonewtons = dig(name) / 1e3
        back.plot(TIMES, -kilonewtons[:, 0], label=name)
        up.plot(TIMES, kilonewtons[:, 2])
    for axes, label in ((back, "against the drag (kN)"), (up, "upwards (kN)")):
        axes.set(xlabel="time (s)", ylabel=label)
        axes.secondary_xaxis("top").set_xticks([key[0] for key in KEYS.values()], KEYS, ha="left")
        axes.grid(axis="y", alpha=0.3)
    back.legend()
    figure.savefig("dig_forces.png", dpi=100)


if __name__ == "__main__":
    main()
