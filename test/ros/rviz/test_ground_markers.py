from collections import Counter

import numpy as np
import pytest
from triangle_measures import surface_heights, upward_areas
from viewer import Viewer

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain
from soilsim_core.drawing.tile_surface import HEIGHT_TOLERANCE
from soilsim_ros.node.rviz.markers import GroundMarkers

CELL = 0.05
BUCKET = Bucket(joint=(0, 0, 0), base=(0, 0, -1), teeth=(1.4, 0, -1), width=1.2)


def level(side):
    return Simulator(Terrain.flat((side, side), CELL), Soil.preset("loam"))


def catch_up(ground, sim):
    ground.look(sim)
    while not ground.is_up_to_date:
        ground.draw_next()
    return ground


def drawn(sim):
    return catch_up(GroundMarkers("map", sim), sim)


def whole_area(sim):
    nx, ny = sim.terrain.shape
    return pytest.approx((nx - 1) * (ny - 1) * CELL**2, rel=1e-4, abs=1e-9)


def assert_shows(ground, sim):
    """The site is covered once, every corner is on the ground, and so is the surface at each worked cell."""
    viewer = Viewer.showing(ground.picture)
    assert viewer.area() == whole_area(sim)
    triangles = viewer.triangles("terrain")
    x, y, z = triangles[upward_areas(triangles) > 1e-6].reshape(-1, 3).T
    cells = tuple(np.rint([(x - sim.terrain.x[0]) / CELL, (y - sim.terrain.y[0]) / CELL]).astype(int))
    heights = sim.heights()
    assert np.allclose(z, heights[cells], atol=1e-6)
    worked = heights != sim.terrain.heights()
    surface = surface_heights(np.transpose([*cells, z]).reshape(-1, 3, 3), heights.shape)
    assert (abs(surface - heights)[worked] <= HEIGHT_TOLERANCE * CELL + 1e-6).all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (2, 2), (33, 34), (65, 66), (517, 260), (40, 2001)])
def test_a_sloping_site_of_any_shape_is_covered_once(shape):
    slope = np.add.outer(0.01 * np.arange(shape[0]), 0.002 * np.arange(shape[1]))
    sim = Simulator(Terrain.from_heights(slope, CELL, (30.0, -20.0)), Soil())
    assert_shows(drawn(sim), sim)


def test_work_on_a_large_site_is_drawn_cell_by_cell_and_the_rest_coarsely():
    sim = level(100.0)
    ground = drawn(sim)
    # The first two lie across a border between the largest tiles, and at the site's corner.
    for point in [(1.2, 1.2), (49.9, 49.9), (-30.0, 12.0), (1.6, 1.0)]:
        sim.pour(point, 0.1)
        catch_up(ground, sim)
    assert_shows(ground, sim)
    assert sum(map(len, ground.picture.values())) < 1_500_000
    assert_shows(drawn(sim), sim)


def test_smooth_hills_take_few_triangles_and_each_seam_is_closed_by_a_skirt():
    swell = np.sin(np.arange(257) * CELL / 2)
    sim = Simulator(Terrain.from_heights(0.3 * np.outer(swell, swell), CELL), Soil())
    ground = drawn(sim)
    assert_shows(ground, sim)
    triangles = Viewer.showing(ground.picture).triangles("terrain")
    assert len(triangles) < 0.1 * 2 * 256**2
    edges = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2, 3).round(5)
    is_inner = (abs(edges[..., :2]).min(axis=1) < 6.39).all(axis=1) & (edges[:, 0, 2] != edges[:, 1, 2])
    on_top = np.repeat(upward_areas(triangles) > 1e-6, 3)
    counts = Counter(frozenset(map(tuple, edge)) for edge in edges)
    assert min(counts[frozenset(map(tuple, edge))] for edge in edges[is_inner & on_top]) >= 2


def test_a_small_change_reads_and_redraws_little(monkeypatch):
    sim = level(200.0)
    sim.pour((10.0, 10.0), 0.1)
    ground = drawn(sim)
    before, heights, read = dict(ground.picture), sim.heights, []
    monkeypatch.setattr(sim, "heights", lambda window: read.append(heights(window)) or read[-1])
    sim.pour((10.0, 10.0), 0.01)
    catch_up(ground, sim)
    assert 1 <= len(ground.picture.items() - before.items()) <= 4
    assert sum(window.size for window in read) < 30_000


def test_no_gap_opens_while_a_tile_is_divided():
    sim = level(60.0)
    ground = drawn(sim)
    sim.pour((10.0, 10.0), 0.01)
    ground.look(sim)
    areas = []
    while not ground.is_up_to_date:
        ground.draw_next()
        areas.append(Viewer.showing(ground.picture).area())
    assert min(areas) == areas[-1] == whole_area(sim)


@pytest.mark.parametrize("next_side", [30.0, 8.0, 70.0])
def test_another_simulator_leaves_nothing_of_the_last(next_side):
    sim = level(30.0)
    sim.pour((3.0, 3.0), 0.2)
    ground = drawn(sim)
    other = Simulator(sim.terrain, sim.soil) if next_side == 30 else level(next_side)
    other.pour((-1.0, 2.0), 0.1)
    assert_shows(catch_up(ground, other), other)


def test_cut_loose_and_untouched_ground_differ_in_colour_and_slopes_in_light():
    sim = level(10.0)
    sim.add_body("bucket", BUCKET, Pose((-4, -3, 0.7)))
    sim.step({"bucket": Pose((-2, -3, 0.7))})
    sim.pour((2.0, 2.0), 0.5)
    viewer = Viewer.showing(drawn(sim).picture)
    points, colours = viewer.points("terrain")[:, :2], viewer.colours("terrain")

    def colour_at(*point):
        return colours[np.linalg.norm(points - point, axis=1).argmin()]

    untouched, cut, sunny, shady = (colour_at(*p) for p in [(-4, 4), (-3.0, -3), (2.5, 2.1), (1.5, 1.9)])
    assert sunny.sum() > 1.4 * shady.sum()
    assert sunny / sunny.sum() == pytest.approx(shady / shady.sum(), abs=1e-3)
    hues = [colour[0] / colour[1] for colour in (untouched, cut, sunny)]
    assert np.diff(hues).min() > 0.1


def test_the_ground_under_a_body_is_in_full_detail_and_a_body_off_the_site_does_no_harm():
    heights = np.zeros((1200, 1200))
    heights[901, 901] = 0.02
    sim = Simulator(Terrain.from_heights(heights, CELL), Soil())
    sim.add_body("bucket", BUCKET, Pose((1e6, 0, 5)))
    ground = drawn(sim)
    assert Viewer.showing(ground.picture).points("terrain")[:, 2].max() == 0
    sim.teleport({"bucket": Pose((sim.terrain.x[901], sim.terrain.y[901], 5))})
    top = Viewer.showing(catch_up(ground, sim).picture).points("terrain")[:, 2].max()
    assert top == pytest.approx(0.02, abs=1e-3)
