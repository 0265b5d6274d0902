"""Pictures of a simulator, with Matplotlib."""

from collections.abc import Mapping

import numpy as np
from matplotlib.colors import LightSource
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from numpy.typing import NDArray

from soilsim_core import Body, Simulator

Floats = NDArray[np.float64]
UNTOUCHED, WORKED, STEEL = "#d8c7a0", "#a97648", "#f2b705"


def draw_scenes(scenes: Mapping[str, Simulator], path: str) -> None:
    figure = Figure(figsize=(6 * len(scenes), 4))
    for number, (title, sim) in enumerate(scenes.items()):
        parts = list(ground(sim))
        for body in sim.bodies.values():
            parts += [(steel(body), STEEL), (clods(body.soil_points(), sim.terrain.cell_size), WORKED)]
        triangles = np.concatenate([corners for corners, _ in parts])
        colours = [colour for corners, colour in parts for _ in corners]
        axes = Axes3D(figure, (number / len(scenes), -0.22, 1 / len(scenes), 1.5))
        figure.add_axes(axes)
        sun = LightSource(azdeg=250, altdeg=50)
        axes.add_collection3d(
            Poly3DCollection(triangles, facecolors=colours, shade=True, lightsource=sun, antialiased=False)
        )
        axes.set_axis_off()
        axes.set_box_aspect(np.ptp(triangles, axis=(0, 1)), zoom=1.05)
        axes.set(
            **dict(zip(("xlim", "ylim", "zlim"), np.percentile(triangles, (0, 100), (0, 1)).T, strict=True))
        )
        axes.view_init(elev=32, azim=-145)
        figure.text((number + 0.5) / len(scenes), 0.92, title, ha="center", size=14)
    figure.savefig(path, dpi=120)


def ground(sim: Simulator) -> tuple[tuple[Floats, str], ...]:
    points = np.dstack([*np.meshgrid(sim.terrain.x, sim.terrain.y, indexing="ij"), sim.heights()])
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=2)
    worked = (abs(sim.heights() - sim.terrain.heights()) > 0.005)[:-1, :-1]
    return (triangles[~worked].reshape(-1, 3, 3), UNTOUCHED), (triangles[worked].reshape(-1, 3, 3), WORKED)


def steel(body: Body) -> Floats:
    """In small triangles, since Matplotlib sorts whole triangles by depth."""
    *axis, w = body.pose.orientation
    twice = 2 * np.cross(axis, body.shape.vertices)
    triangles = (body.shape.vertices + w * twice + np.cross(axis, twice) + body.pose.position)[
        body.shape.faces
    ]
    for _ in range(5):
        middles = (triangles + np.roll(triangles, -1, axis=1)) / 2
        corners = np.stack([triangles, middles, np.roll(middles, 1, axis=1)], axis=2)
        triangles = np.concatenate([corners.reshape(-1, 3, 3), middles])
    return np.asarray(triangles)


def clods(points: Floats, size: float) -> Floats:
    pyramid = [[(0, 0, 0.6), (x, y, 0), (-y, x, 0)] for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    return np.reshape(points[:, None, None] + size * np.array(pyramid), (-1, 3, 3))
