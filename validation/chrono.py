"""Compare with a wheel that Chrono's SCM computed. Those records are no measurements."""

import math

import numpy as np
from matplotlib.figure import Figure
from records import Comparison, read_rows, table
from rolling import HEADINGS, error_cells, plot, roll

from soilsim_core import Bekker, Soil, Wheel

_CELL_SIZE = 0.05


def compare() -> Comparison:
    records, lines = read_rows("chrono_scm/wheel.csv"), []
    figure = Figure(figsize=(12, 5), layout="constrained")
    names = np.unique(records["soil"])
    for name, panels in zip(names, figure.subplots(len(names), 3), strict=True):
        rows = records[(records["soil"] == name) & (records["cell_m"] == _CELL_SIZE)]
        first, title = rows[0], name.replace("_", " ")
        soil = Soil(
            friction_angle=math.radians(first["friction_deg"]),
            cohesion=first["cohesion_Pa"],
            sinkage=Bekker(first["n"], first["kc"], first["kphi"]),
            shear_modulus=first["janosi_m"],
        )
        wheel, load = Wheel(first["radius_m"], first["width_m"]), first["load_N"]
        theirs = np.column_stack(
            [1e3 * rows["sinkage_m"], rows["drawbar_N"] / load, rows["torque_Nm"] / (load * wheel.radius)]
        )
        ours = np.array([roll(soil, wheel, load, slip, cell_size=_CELL_SIZE)[:3] for slip in rows["slip"]])
        plot(panels, title, rows["slip"], theirs, ours, "Chrono SCM, computed")
        for axes in panels:
            axes.set(title=title, xlabel="slip")
        ranges = (f"{each[0, 0]:.0f} to {each[-1, 0]:.0f} mm" for each in (theirs, ours))
        lines.append([title, *ranges, *error_cells(ours, theirs)])
    figure.axes[0].legend()
    heading = ["soil", "sinkage, Chrono", "soilsim", *(f"difference in {each}" for each in HEADINGS[:3])]
    return Comparison({"chrono": table(heading, lines)}, figure)
