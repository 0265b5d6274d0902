"""Compare with Makange's blade in seven layers of clay. One power law, of two values, is fitted."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from records import MEASURED, SIMULATED, Comparison, Floats, read_rows, table
from scipy.optimize import least_squares

from soilsim_core import Blade, Pose, Simulator, Soil, Stratum, Terrain

_WIDTH, _RAKE = 0.26, math.radians(23)
_HEIGHT = 0.3  # of the blade: it reaches the surface in the deepest cut
_SPEED = 1.0  # km/h: the slowest, since soilsim knows no speed
_CELL_SIZE = 0.02
_STEADY = np.arange(1.0, 2.0, 0.02)  # metres into the cut: the force is the mean of these
_UNIT_INDEX = 1000.0  # kPa of cone index, at which the law's first value is the cohesion


class Frictions(NamedTuple):
    """In degrees."""

    soil: float
    tool: float


# The coefficients of the authors' own particle model, soil on soil and soil on steel.
ASSUMED = Frictions(math.degrees(math.atan(0.45)), math.degrees(math.atan(0.55)))
_OTHERS = (
    ASSUMED._replace(soil=10.0),
    ASSUMED._replace(soil=35.0),
    ASSUMED._replace(tool=17.0),
    ASSUMED._replace(tool=40.0),
)


class Law(NamedTuple):
    cohesion: float  # in Pa, at _UNIT_INDEX
    power: float


class Fit(NamedTuple):
    law: Law
    horizontal: Floats  # in N, at each depth
    downward: Floats


def measured_cuts() -> NDArray[Any]:
    rows = read_rows("makange_2021/forces.csv")
    return rows.compress(rows["speed_km_h"] == _SPEED)


def cut(layers: NDArray[Any], law: Law, frictions: Frictions, depth: float) -> tuple[float, float]:
    """The steady force against the blade's travel, and downwards."""
    top, *lower = (
        Soil(
            density=layer["bulk_density_kg_m3"],
            friction_angle=math.radians(frictions.soil),
            cohesion=law.cohesion * (layer["cone_index_kPa"] / _UNIT_INDEX) ** law.power,
            tool_friction=math.radians(frictions.tool),
        )
        for layer in layers
    )
    strata = [Stratum(soil, depth=start) for soil, start in zip(lower, layers["top_m"][1:], strict=True)]
    sim = Simulator(Terrain.flat(size=(8.0, 3.0), cell_size=_CELL_SIZE), top, strata=strata)
    back = np.array([-_HEIGHT / math.tan(_RAKE), 0, _HEIGHT])
    sim.add_body(
        "blade", Blade(joint=back / 2, base=back, teeth=(0, 0, 0), width=_WIDTH), Pose((0, 0, -depth))
    )
    felt = sim.follow({"blade": [(x, 0, -depth, 0, 0, 0, 1) for x in _STEADY]}, record=True)["blade"]
    back_force, _, down_force = -felt.force.mean(axis=0)
    return back_force, down_force


def fit(frictions: Frictions = ASSUMED) -> Fit:
    """By least squares on the logarithms of the three horizontal forces."""
    layers, cuts = read_rows("makange_2021/layers.csv"), measured_cuts()

    def forces(values: Floats) -> Floats:
        law = Law(math.exp(values[0]), values[1])
        return np.transpose([cut(layers, law, frictions, depth) for depth in cuts["depth_m"]])

    # The steps are coarse, so that the grain of the simulation does not pass for a slope.
    best = least_squares(
        lambda values: np.log(forces(values)[0] / cuts["horizontal_N"]),
        (math.log(10e3), 0.5),
        bounds=((math.log(100.0), 0.0), (math.log(1e6), 2.0)),
        diff_step=(0.005, 0.1),
        xtol=1e-3,
        ftol=1e-2,
    ).x
    return Fit(Law(math.exp(best[0]), best[1]), *forces(best))


def compare() -> Comparison:
    cuts, fits = measured_cuts(), {frictions: fit(frictions) for frictions in (ASSUMED, *_OTHERS)}
    tables = {
        "makange": _forces_table(cuts, fits[ASSUMED]),
        "makange frictions": _frictions_table(cuts, fits),
    }
    return Comparison(tables, _plot(cuts["depth_m"], fits[ASSUMED]))


def _forces_table(cuts: NDArray[Any], result: Fit) -> str:
    heading = ["depth", "horizontal, measured", "soilsim", "error", "downward, measured", "soilsim", "error"]
    lines = [
        [f"{each['depth_m']:g} m", *_beside(each["horizontal_N"], back), *_beside(each["vertical_N"], down)]
        for each, back, down in zip(cuts, result.horizontal, result.downward, strict=True)
    ]
    return table(heading, lines)


def _beside(measured: float, simulated: float) -> list[str]:
    return [f"{measured:,.0f} N", f"{simulated:,.0f} N", f"{simulated / measured - 1:+.1%}"]


def _frictions_table(cuts: NDArray[Any], fits: dict[Frictions, Fit]) -> str:
    lines = [
        [
            f"{frictions.soil:.0f}°",
            f"{frictions.tool:.0f}°",
            f"{law.cohesion / 1e3:.1f} kPa",
            f"{law.power:.2f}",
            f"{abs(horizontal / cuts['horizontal_N'] - 1).max():.1%}",
            f"{np.mean(downward / horizontal):.2f}",
        ]
        for frictions, (law, horizontal, downward) in fits.items()
    ]
    return table(["φ", "δ", "fitted c₁", "fitted n", "worst horizontal error", "downward share"], lines)


def _plot(depths: Floats, result: Fit) -> Figure:
    rows = read_rows("makange_2021/forces.csv")
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    panels = (
        ("Horizontal: two values fitted", "horizontal_N", result.horizontal),
        ("Downward: nothing fitted", "vertical_N", result.downward),
    )
    for axes, (title, column, forces) in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        axes.plot(1e3 * depths, forces, "s-", ms=4, c=SIMULATED, label="soilsim")
        axes.plot(1e3 * rows["depth_m"], rows[column], ".", c=MEASURED, label="measured, at three speeds")
        axes.set(title=title, xlabel="depth (mm)")
        axes.grid(alpha=0.3)
    figure.axes[0].set(ylabel="force (N)", ylim=0)
    figure.axes[0].legend()
    return figure
