"""Compare with Carnegie Mellon's two wheels. The sand's sinkage is fitted to the plates alone."""

from dataclasses import replace

import numpy as np
from cmu import REPOSE, sand
from matplotlib.figure import Figure
from records import Comparison, Floats, read_rows, table
from rolling import HEADINGS, error_cells, plot, roll

from soilsim_core import Bekker, Soil, Wheel

_WHEELS = {"smooth": Wheel(0.058, 0.05), "grouser": Wheel(0.058, 0.05, 0.005)}
_SLIPS = np.array([-1, -0.7, -0.5, -0.2, 0, 0.23, 0.5, 0.75, 0.9])
_KINDS = {"braked": _SLIPS < 0, "driven": (_SLIPS >= 0) & (_SLIPS <= 0.5), "spinning": _SLIPS > 0.5}
_ANGLES = np.array([0, 15, 30, 45, 60])  # degrees, at no slip
_SHALLOWEST = 5.0  # mm: before that, a plate has not bedded in


def fit_plates() -> Bekker:
    """One power law through all the pushes, by least squares on their logarithms."""
    rows = read_rows("cmu/plate_sinkage.csv")
    rows = rows[rows["sinkage_mm"] >= _SHALLOWEST]
    n, log_k = np.polyfit(np.log(rows["sinkage_mm"] / 1e3), np.log(rows["pressure_kPa"] * 1e3), 1)
    return Bekker(n, 0, np.exp(log_k))


def compare() -> Comparison:
    sinkage = fit_plates()
    soil, lines = replace(sand(REPOSE), sinkage=sinkage), []
    figure = Figure(figsize=(12, 5), layout="constrained")
    grid = figure.subplots(2, 2 * len(_WHEELS)).T
    for name, by_slip, by_angle in zip(_WHEELS, grid[:2], grid[2:], strict=True):
        measured, simulated = np.stack([_pair(soil, name, slip, 0) for slip in _SLIPS], axis=1)[..., :2]
        plot(by_slip, f"{name}, straight", _SLIPS, measured, simulated)
        for kind, chosen in _KINDS.items():
            lines.append([name, kind, *error_cells(simulated[chosen], measured[chosen]), ""])
        measured, simulated = np.stack([_pair(soil, name, 0, angle) for angle in _ANGLES], axis=1)
        plot(by_angle, f"{name}, at an angle", _ANGLES, measured[:, ::2], simulated[:, ::2])
        by_angle[-1].set(xlabel="slip angle (°)", ylabel=HEADINGS[3])
        lines.append([name, "at an angle", *error_cells(simulated[1:], measured[1:])])
    figure.axes[0].legend()
    heading = ["wheel", "runs", *(f"error in {HEADINGS[index]}" for index in (0, 1, 3))]
    fitted = table(["fitted n", "fitted kphi"], [[f"{sinkage.n:.2f}", f"{sinkage.kphi / 1e3:,.0f} kN/mⁿ⁺²"]])
    return Comparison({"cmu sinkage": fitted, "cmu wheels": table(heading, lines)}, figure)


def _pair(soil: Soil, name: str, slip: float, angle: float) -> Floats:
    """Sinkage, pull and side force: the means of the repeated runs, and soilsim's at their load."""
    rows = read_rows("cmu/wheel_runs.csv")
    rows = rows[
        (rows["wheel"] == name) & (rows["slip_angle_deg"] == angle) & (abs(rows["slip"] - slip) < 0.05)
    ]
    load = rows["load_N"].mean()
    run = roll(soil, _WHEELS[name], load, slip, angle)
    measured = rows["sinkage_mm"].mean(), rows["drawbar_N"].mean() / load, rows["side_N"].mean() / load
    return np.array([measured, (run.sinkage, run.pull, run.side)])
