"""Drive one wheel over level soil, as a test bed does: at a set load, slip and slip angle."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from records import MEASURED, SIMULATED, Floats

from soilsim_core import Pose, Simulator, Soil, Terrain, Wheel

CELLS_ACROSS = 8
_DISTANCE = 4  # radii, of which the last is measured
_STRIDE = 0.01  # radii: the most that the axle or the rim moves in a step
_MOST_SINKING = 0.005  # radii in a step
HEADINGS = "sinkage", "pull / load", "torque / (load · radius)", "side force / load"


class Run(NamedTuple):
    """In the order of HEADINGS. The forces are along the wheel's own axes."""

    sinkage: float  # mm
    pull: float
    torque: float
    side: float


def roll(
    soil: Soil, wheel: Wheel, load: float, slip: float, angle: float = 0.0, cell_size: float | None = None
) -> Run:
    """At a slip of -1 it is locked. The rim's speed is that of the lugs' tips. `angle` is in degrees."""
    radius, length = wheel.radius, _DISTANCE * wheel.radius
    site = Terrain.flat((length + 6 * radius, 6 * radius), cell_size or wheel.width / CELLS_ACROSS)
    heading = -math.radians(angle)
    rim = math.cos(heading) * (1 / (1 - slip) if slip > 0 else 1 + slip)  # for each metre of the way
    ahead, axle = (math.cos(heading), math.sin(heading), 0), (-math.sin(heading), math.cos(heading), 0)

    def pose(way: float, sinkage: float) -> Pose:
        spin = rim * way / (radius + wheel.lug_height)
        (a, b), (c, d) = ((math.sin(each / 2), math.cos(each / 2)) for each in (heading, spin))
        return Pose((way - length / 2, 0, radius - sinkage), (-a * c, b * c, a * d, b * d))

    sim, sinkage, rows = Simulator(site, soil), 0.0, []
    body = sim.add_body("wheel", wheel, pose(0, 0))
    for way in np.linspace(0, length, round(_DISTANCE * max(rim, 1) / _STRIDE)):
        stiffness = max(body.stiffness[2, 2], load / (0.05 * radius))
        lacking = (load - body.force[2]) / stiffness
        sinkage += min(max(lacking / 2, -_MOST_SINKING * radius), _MOST_SINKING * radius)
        sim.step({"wheel": pose(way, sinkage)})
        force, torque = body.force / load, body.torque / (load * radius)
        run = Run._make([1e3 * sinkage, force @ ahead, -torque @ axle, -force @ axle])
        if way > length - radius:
            rows.append((*run, force[2]))
    *means, borne = np.mean(rows, axis=0)
    if abs(borne - 1) > 0.03:
        raise RuntimeError(f"{wheel} bore {borne:.2f} of its load at a slip of {slip}")
    return Run(*means)


def error_cells(simulated: Floats, measured: Floats) -> list[str]:
    """The mean absolute error of each column, of which the first is the sinkage."""
    sinkage, *shares = np.abs(simulated - measured).mean(axis=0)
    return [f"{sinkage:.1f} mm", *("not measured" if np.isnan(each) else f"{each:.3f}" for each in shares)]


def plot(
    column: Sequence[Axes], title: str, slips: Floats, theirs: Floats, ours: Floats, label: str = "measured"
) -> None:
    """One of the first quantities of a Run on each of the axes."""
    for index, axes in enumerate(column):
        axes.plot(slips, theirs[:, index], "o", ms=4, c=MEASURED, label=label)
        axes.plot(slips, ours[:, index], c=SIMULATED, label="soilsim")
        axes.axhline(0, c=MEASURED, lw=0.5)
        axes.set(ylabel=HEADINGS[index] + ("" if index else " (mm)"))
        axes.grid(alpha=0.3)
    column[0].set(title=title)
    column[-1].set(xlabel="slip")
