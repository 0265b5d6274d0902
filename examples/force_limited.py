"""A blade on a drive of limited force, at 100 Hz: it cuts through sand, and stalls in clay.

Writes force_limited.png here.
"""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from soilsim_core import Blade, Pose, Simulator, Soil, Terrain

PERIOD = 0.01  # s
MASS = 2000.0  # kg
STALL_FORCE = 15e3  # N
FREE_SPEED = 0.5  # m/s
DEPTH, DESCENT = 0.25, 0.25  # the blade sinks to this many metres, at this slope


def pose_at(x: float) -> Pose:
    return Pose((x, 0, -min(DESCENT * x, DEPTH)))


def push(soil: Soil, seconds: float = 12.0) -> NDArray[np.float64]:
    """Rows of time, distance, speed and resistance."""
    sim = Simulator(Terrain.flat(size=(16.0, 6.0), cell_size=0.05), soil)
    shape = Blade(joint=(-0.15, 0, 0.4), base=(-0.15, 0, 1.0), teeth=(0, 0, 0), width=1.0)
    blade = sim.add_body("blade", shape, pose_at(0))
    x = speed = 0.0
    rows = []
    for time in np.arange(0, seconds, PERIOD):
        along_path = (1, 0, -DESCENT if DESCENT * x < DEPTH else 0)
        resistance = -float(blade.force @ along_path)
        drive = STALL_FORCE * (1 - speed / FREE_SPEED)
        speed += (drive - resistance) / MASS * PERIOD
        x += speed * PERIOD
        sim.step({"blade": pose_at(x)})
        rows.append((time, x, speed, resistance))
    return np.array(rows)


def main() -> None:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    speeds, forces = figure.subplots(1, 2)
    for name in ("sand", "clay"):
        time, x, speed, resistance = push(Soil.preset(name)).T
        print(f"{name}: {x[-1]:.2f} m, at {abs(speed[-1]):.3f} m/s against {resistance[-1] / 1e3:.1f} kN")
        speeds.plot(time, speed, label=name)
        forces.plot(time, resistance / 1e3)
    speeds.set(xlabel="time (s)", ylabel="speed (m/s)")
    speeds.legend()
    forces.set(xlabel="time (s)", ylabel="resistance (kN)")
    forces.axhline(STALL_FORCE / 1e3, color="grey", linestyle=":", label="stall force")
    forces.legend()
    figure.savefig("force_limited.png", dpi=100)


if __name__ == "__main__":
    main()
