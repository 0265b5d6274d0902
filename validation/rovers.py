"""Compare with four rover wheels in lunar simulants, from three papers. No soil's value is fitted."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from records import Comparison, Floats, read_rows, table
from rolling import HEADINGS, error_cells, plot, roll

from soilsim_core import Bekker, Soil, Wheel

# By how the names of their records start.
WHEELS = {
    "ding2011_smooth": "Ding, smooth",
    "kls1_smooth": "Wang and Han, smooth",
    "kls1_lug10": "Wang and Han, lugs",
    "rashid1": "Hurrell, lugs",
}


class Sweep(NamedTuple):
    """A row for each slip, with the sinkage, pull and torque of a Run."""

    slips: Floats
    measured: Floats
    simulated: Floats


def sweep(name: str) -> Sweep:
    rows = read_rows("wheels/single_wheel_experiments.csv")
    rows = np.sort(rows[np.char.startswith(rows["case_id"], name)], order="slip")
    first = rows[0]
    wheel = Wheel(first["wheel_radius_m"], first["wheel_width_m"], first["grouser_height_m"])
    soil, load = _soil_of(first), first["vertical_load_n"]
    measured = [
        1e3 * rows["meas_sinkage_m"],
        rows["meas_drawbar_pull_n"] / load,
        rows["meas_torque_nm"] / (load * wheel.radius),
    ]
    simulated = [roll(soil, wheel, load, slip)[:3] for slip in rows["slip"]]
    return Sweep(rows["slip"], np.column_stack(measured), np.array(simulated))


def compare() -> Comparison:
    figure, lines = Figure(figsize=(12, 7), layout="constrained"), []
    for (name, title), column in zip(WHEELS.items(), figure.subplots(3, len(WHEELS)).T, strict=True):
        slips, measured, simulated = sweep(name)
        plot(column, title, slips, measured, simulated)
        ranges = (f"{each[0, 0]:.1f} to {each[-1, 0]:.1f} mm" for each in (measured, simulated))
        lines.append([title, *ranges, *error_cells(simulated, measured)])
    figure.axes[0].legend()
    heading = ["wheel", "sinkage, measured", "soilsim", *(f"error in {each}" for each in HEADINGS[:3])]
    return Comparison({"rovers": table(heading, lines)}, figure)


def _soil_of(run: np.void) -> Soil:
    soils = read_rows("wheels/soil_simulants.csv")
    (row,) = soils[soils["simulant"] == run["soil_simulant"]]
    return Soil(
        density=row["density_kg_per_m3"],
        friction_angle=math.radians(row["friction_angle_deg"]),
        cohesion=1e3 * row["cohesion_kPa"],
        sinkage=Bekker(row["n"], 1e3 * row["k_c_kN_per_m_n_plus_1"], 1e3 * row["k_phi_kN_per_m_n_plus_2"]),
        shear_modulus=run["soil_shear_modulus_k_m"],
    )
