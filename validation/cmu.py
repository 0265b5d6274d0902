"""Compare with Carnegie Mellon's plates, pressed into sand. Nothing is fitted."""

import math

import numpy as np
from matplotlib.figure import Figure
from pressing import SHARE_HEADINGS, Push, plot, press
from records import SIMULATED, Comparison, read_rows, table

from soilsim_core import Soil

_DENSITY, REPOSE = 1330.0, 29.0  # measured, in kg/m³ and degrees
_OTHER_FRICTION = 34.0  # degrees: shows how much hangs on the angle that was not measured


def sand(friction: float) -> Soil:
    return Soil(math.radians(REPOSE), _DENSITY, math.radians(friction))


def compare() -> Comparison:
    rows, lines = read_rows("cmu/plate_sinkage.csv"), []
    diameters = np.unique(rows["plate_diameter_mm"])
    figure = Figure(figsize=(12, 3.2), layout="constrained")
    for diameter, axes in zip(diameters, figure.subplots(1, len(diameters)), strict=True):
        trials = {}
        for trial in np.unique(rows["trial"][rows["plate_diameter_mm"] == diameter]):
            points = np.sort(rows[rows["trial"] == trial], order="sinkage_mm")
            trials[trial] = Push(points["sinkage_mm"] / 1e3, points["force_N"])
        end = max(push.depths[-1] for push in trials.values())
        simulated, stronger = (press(sand(each), diameter / 1e3, end) for each in (REPOSE, _OTHER_FRICTION))
        axes.plot(1e3 * stronger.depths, stronger.loads, "--", c=SIMULATED, label=f"φ = {_OTHER_FRICTION:g}°")
        plot(axes, f"{diameter} mm plate, {len(trials)} pushes", list(trials.values()), simulated)
        for trial, measured in trials.items():
            ratios = [*simulated.ratios_to(measured), stronger.ratios_to(measured)[-1]]
            last = f"{1e3 * measured.depths[-1]:.0f} mm", f"{measured.loads[-1]:.0f} N"
            lines.append([str(trial), f"{diameter} mm", *last, *(f"{ratio:.2f}" for ratio in ratios)])
    figure.axes[0].legend()
    heading = ["push", "plate", "depth", "last load", *SHARE_HEADINGS, f"at 100%, φ = {_OTHER_FRICTION:g}°"]
    return Comparison({"cmu": table(heading, lines)}, figure)
