"""Press a flat round end into level soil, as the rods and the plates were."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from records import MEASURED, SIMULATED, Floats

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

CELLS_ACROSS = 16
_SIDES = 24
_BED = 8  # diameters across
_STEP = 0.0005  # metres
SHARES = (0.1, 0.25, 0.5, 1.0)  # of a push's travel: where the tables compare the loads
SHARE_HEADINGS = [f"at {share:.0%}" for share in SHARES]


class Push(NamedTuple):
    depths: Floats  # under the surface
    loads: Floats

    def ratios_to(self, measured: "Push") -> Floats:
        """At SHARES of the way from its own start to the end of the measured one."""
        depths = self.depths[0] + np.multiply(SHARES, measured.depths[-1] - self.depths[0])
        return np.asarray(np.interp(depths, *self) / np.interp(depths, *measured))


def press(soil: Soil, diameter: float, end: float, start: float = 0.0) -> Push:
    """From a `start` under the surface, the rod begins in a socket, with undisturbed soil around it."""
    flat = Terrain.flat(size=(_BED * diameter,) * 2, cell_size=diameter / CELLS_ACROSS)
    in_socket = np.hypot(flat.x[:, None], flat.y) < (diameter + flat.cell_size) / 2
    sim = Simulator(Terrain.from_heights(-start * in_socket, cell_size=flat.cell_size), soil)
    sim.add_body("rod", _rod(diameter, end + diameter), Pose((0, 0, -start)))
    depths = np.arange(start, end + _STEP, _STEP)
    felt = sim.follow({"rod": [(0, 0, -depth, 0, 0, 0, 1) for depth in depths]}, record=True)["rod"]
    return Push(depths, felt.force[:, 2])


def plot(axes: Axes, title: str, measured: list[Push], simulated: Push) -> None:
    for number, push in enumerate(measured):
        axes.plot(1e3 * push.depths, push.loads, ".", ms=4, c=MEASURED, label=None if number else "measured")
    axes.plot(1e3 * simulated.depths, simulated.loads, c=SIMULATED, label="soilsim")
    axes.set(title=title, xlabel="depth (mm)", ylabel="load (N)", xlim=0, ylim=0)
    axes.grid(alpha=0.3)


def _rod(diameter: float, length: float) -> Mesh:
    """Closed and upright, with its origin in the middle of its lower end."""
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    radius = diameter / 2 * np.sqrt(angles[1] / np.sin(angles[1]))  # for the area of the circle
    rims = [(radius * np.cos(angle), radius * np.sin(angle), z) for z in (0, length) for angle in angles]
    faces = []
    for a in range(_SIDES):
        b = (a + 1) % _SIDES
        faces += [(a, b, b + _SIDES), (a, b + _SIDES, a + _SIDES)]
        faces += [(2 * _SIDES, b, a), (2 * _SIDES + 1, a + _SIDES, b + _SIDES)]
    return Mesh([*rims, (0, 0, 0), (0, 0, length)], faces)
