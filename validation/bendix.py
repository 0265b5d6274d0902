"""Compare with Bendix's rods, pressed into loose and dense scoria. Nothing is fitted."""

import math

from matplotlib.figure import Figure
from pressing import SHARE_HEADINGS, Push, plot, press
from records import Comparison, read_rows, table

from soilsim_core import Soil

_LOOSE, _DENSE = 1, 4  # the numbers of one scoria in its two states


def scoria() -> dict[int, Soil]:
    """Disturbed, either state becomes the loose one, and lies at that one's friction angle."""
    rows = {row["soil_no"]: row for row in read_rows("bendix_1968/soils.csv")}
    loose = rows[_LOOSE]
    return {
        number: Soil(
            repose_angle=math.radians(loose["friction_angle_deg"]),
            density=rows[number]["bulk_density_kg_m3"],
            friction_angle=math.radians(rows[number]["friction_angle_deg"]),
            swell=rows[number]["bulk_density_kg_m3"] / loose["bulk_density_kg_m3"] - 1,
        )
        for number in (_LOOSE, _DENSE)
    }


def compare() -> Comparison:
    rows, soils, lines = read_rows("bendix_1968/penetration.csv"), scoria(), []
    records = list(dict.fromkeys(rows["record"]))
    figure = Figure(figsize=(12, 3.2), layout="constrained")
    for record, axes in zip(records, figure.subplots(1, len(records)), strict=True):
        points = rows[rows["record"] == record]
        number, diameter, start = points[["soil_no", "diameter_m", "start_depth_m"]][0]
        measured = Push(points["depth_m"], points["load_N"])
        simulated = press(soils[number], diameter, measured.depths[-1], start)
        name, state, rod = record[-3:], "loose" if number == _LOOSE else "dense", f"{1e3 * diameter:.0f} mm"
        plot(axes, f"{name}: {rod}, {state}", [measured], simulated)
        travel = f"{1e3 * start:.0f} to {1e3 * measured.depths[-1]:.0f} mm"
        ratios = [f"{ratio:.2f}" for ratio in simulated.ratios_to(measured)]
        lines.append([name, state, rod, travel, f"{measured.loads[-1]:,.0f} N", *ratios])
    figure.axes[0].legend()
    heading = ["record", "scoria", "rod", "depth", "last load", *SHARE_HEADINGS]
    return Comparison({"bendix": table(heading, lines)}, figure)
