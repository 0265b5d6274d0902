"""Draw a replay: the worked ground, its soils and its cut and fill, and payload and force over time."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch, Polygon
from matplotlib.patheffects import withStroke
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from soilsim_core import Body, CutFill, Simulator, Terrain, Window
from soilsim_core.drawing import shading
from soilsim_core.drawing.surface import Floats
from soilsim_ros.replay.curve import Curve
from soilsim_ros.replay.step_log import StepLog
from soilsim_ros.session.site import Site
from soilsim_ros.tf.transform import Transform

_CUT_AND_FILL = LinearSegmentedColormap.from_list(
    "cut and fill", ["#1f4e79", "#6fa3c7", "#e6dac0", "#d69150", "#8a3f14"]
)
_BODY_COLOURS = ("#d99a00", "#2a7f62", "#7b4fa3", "#c2403a", "#3a6fc2", "#555555")
_INK = "#333333"
_FINISHED, _NO_DESIGN = "#6dbb7a", "#f2f2f2"
_STRIP = 64  # lines of cells read at once
_MARGIN = 2.0  # metres of untouched ground around the work
_MOST_CELLS = 1200  # along a side
_MAP_ASPECT = 1.15  # width to height
_MOST_IN_LEGEND = 12  # more would crowd out the curves, and their colours repeat anyway
_SPIKE = 15  # times the typical value
_BLUR = (0.022, 0.228, 0.5, 0.228, 0.022)  # a Gaussian of 0.8 cells
_OUTLINE_DIRECTIONS = 360
_LEAST_COMPACTED = 0.01  # of the worked part, for a map of its own: a dig may press a little
# By the number of maps: the size in inches, and the places of those maps, the payloads and the forces.
_LAYOUTS = {
    1: ((14, 6.6), "{0}P;{0}F"),
    2: ((14, 9.4), "{0}{1};PF"),
    3: ((20, 9.0), "{0}{0}{1}{1}{2}{2};PPPFFF"),
}


def draw(site: Site, log: StepLog, title: str, path: Path) -> None:
    simulator = site.simulator
    colours = {name: _BODY_COLOURS[n % len(_BODY_COLOURS)] for n, name in enumerate(site.settings.bodies)}
    cut_fill, frame_id = site.cut_fill, site.settings.frame_id
    worked = _worked_part(simulator)
    is_compacted = (_packing(simulator, _thinned(worked)) > 0).mean() > _LEAST_COMPACTED
    maps = "G" + "S" * bool(simulator.strata or is_compacted) + "D" * bool(cut_fill)
    size, layout = _LAYOUTS[len(maps)]
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.08))
    figure.suptitle(title, x=0.01, ha="left", size=15, weight="bold", color=_INK, parse_math=False)
    ratios = {"width_ratios": (1.1, 1)} if maps == "G" else {"height_ratios": (2.2, 1)}
    panels = figure.subplot_mosaic(layout.format(*maps), gridspec_kw={"wspace": 0.05, **ratios})
    if cut_fill:
        _draw_cut_fill(panels["D"], cut_fill, frame_id)
    if "S" in maps:
        _draw_soils(panels["S"], site, worked)
    ground, payloads, forces = panels["G"], panels["P"], panels["F"]

    _draw_ground(ground, simulator, worked, frame_id)
    for name, body in simulator.bodies.items():
        _draw_body(ground, body, colours[name])

    forces.sharex(payloads)
    _draw_curves(payloads, "Payload (m³)", log.payloads, 1.0, colours)
    _draw_curves(forces, "Force of the soil (kN)", log.forces, 1e-3, colours)
    _tame_spikes(forces)
    for axes in (forces,) if maps == "G" else (payloads, forces):
        axes.set_xlabel("time (s)")
    if len(log.payloads) <= _MOST_IN_LEGEND:
        _draw_legend(payloads, log.payloads)
    figure.savefig(path, dpi=120)


def _worked_part(simulator: Simulator) -> Window:
    terrain = simulator.terrain
    worked = (
        (part, np.abs(simulator.heights(part) - terrain.heights(part)) > 0) for part in simulator.changes(0)
    )
    return _part_around(terrain, worked)


def _thinned(window: Window) -> Window:
    stride = math.ceil(max(part.stop - part.start for part in window) / _MOST_CELLS)
    i, j = (slice(part.start, part.stop, stride) for part in window)
    return i, j


def _packing(simulator: Simulator, window: Window) -> Floats:
    return shading.packing(
        simulator.compaction(window), simulator.loose_depths(window), shading.least_swell(simulator)
    )


def _draw_ground(axes: Axes, simulator: Simulator, window: Window, frame_id: str) -> None:
    terrain = simulator.terrain
    heights = simulator.heights(window)
    change = heights - terrain.heights(window)
    cut, fill = (terrain.cell_size**2 * np.nansum(np.maximum(sign * change, 0)) for sign in (-1, 1))
    scale = CenteredNorm(halfrange=np.nanmax(np.abs(change), initial=terrain.cell_size))

    stride = math.ceil(max(heights.shape) / _MOST_CELLS)
    heights, change = heights[::stride, ::stride].T, change[::stride, ::stride].T
    image = _CUT_AND_FILL(scale(np.ma.masked_invalid(change)))
    image[..., :3] = np.clip(image[..., :3] * _light_on(heights, stride * terrain.cell_size)[..., None], 0, 1)
    _draw_map(axes, image, terrain, window, frame_id)
    axes.set_title(f"{cut:,.2f} m³ cut, {fill:,.2f} m³ filled", loc="left", color=_INK)
    _draw_scale(axes, scale, "change in height (m)")


def _draw_soils(axes: Axes, site: Site, window: Window) -> None:
    """In the colours of the node's markers."""
    simulator, shown = site.simulator, _thinned(window)
    terrain, heights, loose = simulator.terrain, simulator.heights(shown), simulator.loose_depths(shown)
    in_cells = (terrain.heights(shown) - heights + loose) / terrain.cell_size, loose / terrain.cell_size
    colours = shading.soil_colours(*in_cells, simulator.materials(shown), _packing(simulator, shown))
    lit = colours.transpose(1, 0, 2) * _light_on(heights.T, shown[0].step * terrain.cell_size)[..., None]
    image = np.dstack([np.nan_to_num(lit).clip(0, 1), ~np.isnan(heights.T)])
    _draw_map(axes, image, terrain, window, site.settings.frame_id)
    axes.set_title("Soils, and how much was dug", loc="left", color=_INK)

    dug = zip(site.soil_names, simulator.ledger.dug, strict=True)
    keys = [
        (f"{name}: {volume:,.2f} m³", shading.stratum_colour(material) if material else shading.UNTOUCHED)
        for material, (name, volume) in enumerate(dug)
    ]
    keys[_MOST_IN_LEGEND:] = [("loose", shading.LOOSE), ("compacted", shading.COMPACTED)]
    labels = [f" {label}" for label, _ in keys]  # as in `_draw_legend`
    axes.legend(
        [Patch(color=colour) for _, colour in keys],
        labels,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )


def _draw_cut_fill(axes: Axes, cut_fill: CutFill, frame_id: str) -> None:
    """In the colours of the ground's picture, so that blue is too low and brown too high."""
    design = cut_fill.design
    strips = [(slice(i, i + _STRIP), slice(0, design.shape[1])) for i in range(0, design.shape[0], _STRIP)]
    window = _part_around(design, ((strip, ~np.isnan(design.heights(strip))) for strip in strips))
    i, j = _thinned(window)
    depths = cut_fill.depths((i, j)).T
    scale = CenteredNorm(
        halfrange=np.nanmax(np.abs(depths), initial=max(design.cell_size, 2 * cut_fill.tolerance))
    )
    image = _CUT_AND_FILL(scale(np.ma.masked_invalid(depths)))
    image[cut_fill.is_within_tolerance((i, j)).T] = to_rgba(_FINISHED)
    image[np.isnan(depths)] = to_rgba(_NO_DESIGN)
    _draw_map(axes, image, design, window, frame_id)
    (cut, fill), share = cut_fill.remaining(), cut_fill.share_within_tolerance()
    title = (
        f"{cut:,.2f} m³ to cut, {fill:,.2f} m³ to fill, {share:.1%} within {cut_fill.tolerance:g} m (green)"
    )
    axes.set_title(title, loc="left", color=_INK)
    bar = _draw_scale(axes, scale, "ground above the design (m)")
    bar.axhspan(-cut_fill.tolerance, cut_fill.tolerance, color=_FINISHED)


def _draw_map(axes: Axes, image: Floats, terrain: Terrain, window: Window, frame_id: str) -> None:
    x, y, half = terrain.x[window[0]], terrain.y[window[1]], terrain.cell_size / 2
    extent = x[0] - half, x[-1] + half, y[0] - half, y[-1] + half
    axes.imshow(image, origin="lower", extent=extent, interpolation="bilinear")
    axes.autoscale(False)
    axes.ticklabel_format(useOffset=False, style="plain")
    axes.set_xlabel(f"x in {frame_id} (m)", parse_math=False)
    axes.set_ylabel("y (m)")


def _draw_scale(axes: Axes, scale: CenteredNorm, label: str) -> Axes:
    bar = axes.inset_axes((1.03, 0, 0.03, 1))
    axes.figure.colorbar(ScalarMappable(scale, _CUT_AND_FILL), cax=bar, label=label)
    return bar


def _part_around(terrain: Terrain, marks: Iterable[tuple[Window, NDArray[np.bool_]]]) -> Window:
    """The marked cells with a margin, widened to fill their place in the picture. With none, the whole."""
    x, y, corners = terrain.x, terrain.y, []
    for window, marked in marks:
        if marked.any():
            along_x, along_y = x[window[0]][marked.any(axis=1)], y[window[1]][marked.any(axis=0)]
            corners += [(along_x[0], along_y[0]), (along_x[-1], along_y[-1])]
    if not corners:
        return terrain.window(terrain.bounds)
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    reach = max(((high - low) / 2 + _MARGIN) / (_MAP_ASPECT, 1)) * np.array((_MAP_ASPECT, 1))
    return terrain.window((*((low + high) / 2 - reach), *((low + high) / 2 + reach)))


def _light_on(heights: Floats, spacing: float) -> Floats:
    """From the upper left. It is 1 on level ground and beside holes."""
    if min(heights.shape) < 2:
        return np.ones_like(heights)
    along_y, along_x = np.gradient(_blurred(heights), spacing)
    lit = (1 + 0.7 * (along_x - along_y)) / np.sqrt(1 + along_x**2 + along_y**2)
    return np.asarray(0.6 + 0.4 * np.nan_to_num(lit, nan=1.0))


def _blurred(heights: Floats) -> Floats:
    """SciPy has this and convex hulls, but takes longer to import than a short bag takes to play."""
    for _ in range(2):
        padded = np.pad(heights, ((2, 2), (0, 0)), "symmetric")
        heights = np.transpose(sliding_window_view(padded, len(_BLUR), axis=0) @ _BLUR)
    return heights


def _outline_of(points: Floats) -> Floats:
    """Their convex hull: the farthest one in each direction."""
    angles = np.linspace(0, math.tau, _OUTLINE_DIRECTIONS, endpoint=False)
    farthest = [np.argmax(points @ (math.cos(angle), math.sin(angle))) for angle in angles]
    return points[list(dict.fromkeys(farthest))]


def _draw_body(axes: Axes, body: Body, colour: str) -> None:
    """Its outline from above, where it ended."""
    outline = _outline_of(Transform.of(body.pose).apply_to_all(body.shape.vertices)[:, :2])
    axes.add_patch(Polygon(outline, facecolor=to_rgba(colour, 0.25), edgecolor=colour, linewidth=1.8))
    halo = [withStroke(linewidth=2.5, foreground="white")]
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    axes.annotate(body.name, middle, ha="center", va="center", color=_INK, path_effects=halo)


def _draw_curves(
    axes: Axes, title: str, curves: dict[str, Curve], factor: float, colours: dict[str, str]
) -> None:
    for name, curve in curves.items():
        times, values = curve.points()
        axes.plot(times, np.multiply(values, factor), color=colours[name], linewidth=1.4)
        axes.fill_between(times, np.multiply(values, factor), color=colours[name], alpha=0.12, linewidth=0)
    axes.set_title(title, loc="left", color=_INK)
    axes.set_ylim(bottom=0)
    axes.margins(x=0)
    axes.grid(color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_legend(axes: Axes, names: Iterable[str]) -> None:
    labels = [f" {name}" for name in names]  # Matplotlib would leave out one that starts with _
    axes.legend(
        axes.lines, labels, frameon=False, ncols=4, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0
    )


def _tame_spikes(axes: Axes) -> None:
    """A bucket that is pressed flat on the ground would otherwise dwarf all its digging."""
    values = np.concatenate([line.get_ydata() for line in axes.lines])
    if values.any() and values.max() > _SPIKE * (typical := np.median(values[values > 0])):
        axes.set_yscale("symlog", linthresh=10 ** math.floor(math.log10(typical)), linscale=0.5)
        axes.set_ylim(0, 1.5 * values.max())
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.set_ylabel("log scale")
