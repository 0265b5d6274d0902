"""Rays, against a cast by brute force."""

import math
import pickle

import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from soilsim_core import Bucket, Mesh, Pose, Prop, Simulator, Soil, Surface, Terrain, Wheel

BUCKET = Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2)
PLATE = Mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
DOWN = (0, 0, -1)


def hills(shape=(150, 97), cell=0.1, center=(0.0, 0.0), height=0.0):
    x, y = np.meshgrid(*(np.arange(count) * cell for count in shape), indexing="ij")
    rough = np.random.default_rng(1).normal(0, 0.02, shape)
    return Terrain.from_heights(height + 0.6 * np.sin(x / 1.5) * np.cos(y) + 0.05 * x + rough, cell, center)


def worked(terrain):
    sim = Simulator(terrain, Soil.preset("clay"))
    x, y, z = *terrain.center, np.nanmean(terrain.heights())
    sim.add_body("bucket", BUCKET, Pose((x - 4, y, z + 3)))
    for dx, dz, pitch in (-4, 0.3, 0), (1, 0.3, 0), (1.5, 1, -0.6), (2, 3, -0.6):
        sim.step({"bucket": Pose.from_angles((x + dx, y, z + dz), pitch=pitch, yaw=0.2)})
    return sim


def height_at(sim, x, y):
    terrain = sim.terrain
    cells = (x - terrain.x[0]) / terrain.cell_size, (y - terrain.y[0]) / terrain.cell_size
    return map_coordinates(sim.heights(), cells, order=1, mode="nearest")


def marched(sim, origin, way, reach, step=0.002):
    t = np.arange(0, reach, step)
    x, y, z = (origin + t[:, None] * way).T
    left, bottom, right, top = sim.terrain.bounds
    is_in = (z <= height_at(sim, x, y)) & (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    return t[is_in.argmax()] if is_in.any() else math.inf


def through_triangles(corners, origin, way):
    sides = np.stack(
        [*(corners[:, 1:] - corners[:, :1]).transpose(1, 0, 2), np.tile(-way, (len(corners), 1))], 2
    )
    is_met = abs(np.linalg.det(sides)) > 1e-12
    u, v, t = np.linalg.solve(sides[is_met], (origin - corners[is_met, 0])[..., None])[..., 0].T
    return t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0)].min(initial=math.inf)


def random_rays(sim, count, seed=0):
    random, (left, bottom, right, top) = np.random.default_rng(seed), sim.terrain.bounds
    x, y = random.uniform(left, right, count), random.uniform(bottom, top, count)
    ways = random.normal(size=(count, 3)) * (1, 1, 0.2) - (0, 0, 0.2)
    ways[::7, 0], ways[::5, 1] = 0.0, -0.0  # along the grid's lines, and straight up or down
    origins = np.column_stack([x, y, height_at(sim, x, y) + random.uniform(0.01, 1.5, count)])
    return origins, ways / np.linalg.norm(ways, axis=1, keepdims=True)


@pytest.mark.parametrize(
    "terrain",
    [hills(), hills((128, 64)), hills(center=(5e5, 4e6), height=800.0), Terrain.flat((14.0, 9.0), 0.05)],
    ids=["hills", "whole tiles", "far off", "flat"],
)
def test_the_worked_ground_is_met_where_a_march_in_small_steps_meets_it(terrain):
    sim = worked(terrain)
    sim.remove_body("bucket")
    origins, ways = random_rays(sim, 200)
    expected = [marched(sim, *ray, 15.0) for ray in zip(origins, ways, strict=True)]
    assert 80 < np.isfinite(expected).sum() < 190
    assert sim.raycast(origins, ways, 15.0) == pytest.approx(expected, abs=0.0021)


def test_no_ray_slips_through_the_ground():
    sim = worked(hills())
    x, y = np.meshgrid(sim.terrain.x[5:-5], sim.terrain.y[5:-5])
    for offset in 0.0, 0.05:  # at the corners of squares, and those of cells
        aims = np.column_stack([x.ravel() + offset, y.ravel() + offset, sim.heights()[5:-5, 5:-5].T.ravel()])
        for eye in (0.05, 0.05, 30.0), (-7.45, -4.8, 50.0):
            assert np.isfinite(sim.raycast(eye, aims - eye)).all()


def test_bodies_and_props_are_met_where_their_triangles_are():
    random, sim = np.random.default_rng(2), Simulator(Terrain.flat((10.0, 10.0), 0.1), Soil())
    soup = Mesh.of_triangles(random.normal(0, 0.2, (300, 3, 3)) + random.uniform(-1, 1, (300, 1, 3)))
    poses = [Pose(random.uniform(-2, 2, 3) + np.array([0, 0, 9]), random.normal(size=4)) for _ in range(4)]
    sim.add_body("bucket", BUCKET, poses[0])
    sim.add_body("wheel", Wheel(0.5, 0.4), poses[1])
    props = [Prop("soup", soup, poses[2]), Prop("plate", PLATE, poses[3])]
    placed = [
        (each.shape.vertices @ each.pose.axes.T + each.pose.position)[each.shape.faces]
        for each in (*sim.bodies.values(), *props)
    ]
    origins = random.normal(0, 2, (400, 3)) + np.array([0, 0, 9])
    ways = np.array([poses[k % 4].position for k in range(400)]) + random.normal(0, 0.5, (400, 3)) - origins
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    each = np.array([[through_triangles(t, *ray) for t in placed] for ray in zip(origins, ways, strict=True)])
    hits, is_met = sim.hits(origins, 3 * ways, props=props), np.isfinite(each).any(axis=1)
    assert hits.names == ("bucket", "wheel", "soup", "plate")
    assert hits.distances[is_met] == pytest.approx(each.min(axis=1)[is_met], abs=1e-9)
    assert hits.owners.tolist() == np.where(is_met, each.argmin(axis=1), -1).tolist()
    assert set(zip(hits.owners.tolist(), hits.surfaces.tolist(), strict=True)) == {
        *[(0, Surface.BODY), (1, Surface.BODY), (2, Surface.PROP), (3, Surface.PROP)],
        *[(-1, Surface.GROUND), (-1, Surface.NOTHING)],
    }


@pytest.mark.parametrize("last", [None, Pose.from_angles((0, 2, 4), pitch=-0.62, yaw=1.1)])
def test_a_load_is_met_at_its_surface_and_hides_the_steel_under_it(last):
    sim = worked(hills())
    if last:
        sim.step({"bucket": last})
    points = sim.bodies["bucket"].soil_points()
    hits = sim.hits(points + np.array([0, 0, 2]), DOWN, ignore=["bucket"])
    assert len(points) > 100
    assert (hits.surfaces == Surface.LOAD).all()
    assert hits.distances == pytest.approx(2, abs=0.01)
    assert hits.normals[:, 2].min() > 0.55
    middle, ways = points.mean(axis=0), np.random.default_rng(0).normal(size=(2000, 3))
    from_around = sim.hits(middle - (0, 0, 0.2) - 2 * ways / np.linalg.norm(ways, axis=1)[:, None], ways)
    assert set(from_around.surfaces.tolist()) == {Surface.LOAD, Surface.BODY}
    assert from_around.distances.max() < 2


def test_holes_the_sky_and_all_beyond_the_site_or_the_range_are_misses():
    heights = np.zeros((40, 40))
    heights[20:24, 20:24] = np.nan
    sim = Simulator(Terrain.from_heights(heights, 0.25), Soil())
    over = [(x, 0.5, 1) for x in (-5.01, -4.99, -0.01, 0.01, 0.5, 0.99, 1.01, 4.99, 5.01)]
    assert np.isinf(sim.raycast(over, DOWN)).tolist() == [1, 0, 0, 1, 1, 1, 0, 0, 1]
    into_the_hole, under_the_edge, level, up = (2.5, 0.5, -1), (1, 0, 0), (0, 1, 0), (0, 0, 1)
    origins = [(-2, 0, 1), (-9, 0, -1), (0, 0, 1), (-2, 0, 0)]
    assert np.isinf(sim.raycast(origins, [into_the_hole, under_the_edge, level, up])).all()
    assert [sim.raycast((-2, 0, 1), DOWN, reach)[0] for reach in (0.99, 1.01)] == [math.inf, pytest.approx(1)]


def test_a_ray_that_clears_a_hole_at_the_foot_of_a_cliff_meets_the_ground_beyond():
    heights = np.zeros((100, 40))
    heights[:50], heights[50:54] = 3, np.nan
    slopes = np.linspace(0.7, 0.99, 50)
    ways = np.column_stack([np.ones(50), np.zeros(50), -slopes])
    found = Simulator(Terrain.from_heights(heights, 0.1), Soil()).raycast((-1, 0, 4), ways)
    assert found == pytest.approx(4 * np.hypot(1, 1 / slopes))


def test_the_end_of_a_ray_and_the_edges_of_the_site_count():
    sim = Simulator(Terrain.flat((8.0, 8.0), 0.1), Soil())
    for height in 0.5, 1.0, 3.0:
        origins = [(x, y, height) for x in (-4, 0, 4) for y in (-4, 0, 4)]
        assert sim.raycast(origins, DOWN, height) == pytest.approx(height)


def test_props_of_one_name_are_one_thing_and_may_stand_for_a_body():
    sim = Simulator(Terrain.flat((20.0, 4.0), 0.1), Soil())
    sim.add_body("roof", PLATE, Pose((-6, 0, 2)))
    props = [Prop(name, PLATE, Pose((x, 0, 2))) for name, x in (("wall", 0), ("roof", 3), ("wall", 6))]
    origins = [(x, 0, 3) for x in (-6, 0, 3, 6)]
    hits = sim.hits(origins, DOWN, props=props)
    assert (hits.names, hits.owners.tolist()) == (("roof", "wall"), [0, 1, 0, 1])
    assert hits.surfaces.tolist() == [Surface.BODY, Surface.PROP] * 2
    assert sim.raycast(origins, DOWN, props=props, ignore=["roof"]) == pytest.approx([3, 1, 3, 1])


def test_a_ray_that_starts_in_the_ground_goes_nowhere():
    sim = Simulator(hills(), Soil())
    assert sim.raycast((0, 0, -5), [(1, 0, 0), (0, 0, 1), DOWN]).tolist() == [0, 0, 0]


def test_rays_pass_through_what_is_too_near_or_ignored():
    sim = Simulator(Terrain.flat((4.0, 4.0), 0.1), Soil())
    sim.add_body("roof", PLATE, Pose((0, 0, 2)))
    found = [
        sim.raycast((0, 0, 3), DOWN, **how)[0] for how in ({}, {"min_range": 1.1}, {"ignore": iter(["roof"])})
    ]
    assert found == pytest.approx([1, 3, 3])


def test_normals_face_the_ray():
    x = np.arange(20) * 0.5
    sim = Simulator(Terrain.from_heights(np.tile(0.75 * x[:, None], 20), 0.5), Soil())
    sim.add_body("wall", PLATE, Pose.from_angles((0, 0, 20), roll=math.pi / 2))
    hits = sim.hits(
        [(3, 0, 20), (0, 3, 20), (0, -3, 20), (3, 0, 20)], [DOWN, (0, -1, 0), (0, 1, 0), (0, 0, 1)]
    )
    assert hits.normals == pytest.approx(np.array([(-0.6, 0, 0.8), (0, 1, 0), (0, -1, 0), (0, 0, 0)]))


def test_every_change_is_seen_at_once():
    sim = Simulator(hills(), Soil())
    origins, ways = random_rays(sim, 5000)
    origins[:, 2] += 0.5
    start, before = sim.copy(), sim.raycast(origins, ways)
    for place in [
        (-4.3, -1.65),
        (2.1, 1.55),
        (7.4, 4.8),
        (-1.0, 0.0),
    ]:  # at the corners of tiles and the site
        sim.pour(place, 1.5)
        anew = pickle.loads(pickle.dumps(sim))
        assert np.array_equal(sim.raycast(origins, ways), anew.raycast(origins, ways))
    poured, after = sim.copy(), sim.raycast(origins, ways)
    assert (after != before).sum() > 300
    for saved, expected in (start, before), (poured, after):
        sim.restore(saved)
        assert np.array_equal(sim.raycast(origins, ways), expected)


def test_no_rays_give_no_distances():
    sim = Simulator(Terrain.flat((1.0, 1.0), 1.0), Soil())
    assert (
        sim.hits(np.empty((0, 3)), DOWN).distances.shape
        == sim.raycast((0, 0, 1), np.empty((0, 3))).shape
        == (0,)
    )


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (((0, 0, 1), [DOWN, (0, 0, 0)]), {}, ValueError, "ray 1 needs"),
        (([(0, 0, 1), (0, 0, 1), (math.nan, 0, 1)], DOWN), {}, ValueError, "ray 2 needs"),
        (((0, 0, 1), (0, math.inf, 0)), {}, ValueError, "ray 0 needs"),
        (((0, 0), DOWN), {}, ValueError, "rows of x, y, z"),
        ((np.zeros((2, 3)), np.ones((3, 3))), {}, ValueError, "2 origins for 3 directions"),
        (((0, 0, 1), DOWN, -1), {}, ValueError, "max_range"),
        (((0, 0, 1), DOWN, math.nan), {}, ValueError, "max_range"),
        (((0, 0, 1), DOWN), {"ignore": ["cab"]}, KeyError, "no body or prop named 'cab'"),
        (((0, 0, 1), DOWN), {"ignore": "cab"}, TypeError, "list of names"),
        (((0, 0, 1), DOWN), {"props": [PLATE]}, TypeError, "must be a Prop"),
    ],
)
def test_bad_rays_are_refused(arguments, options, error, message):
    with pytest.raises(error, match=message):
        Simulator(Terrain.flat((4.0, 4.0), 0.1), Soil()).raycast(*arguments, **options)


def test_rays_from_very_far_off_still_meet_the_site():
    sim = Simulator(Terrain.flat((4.0, 4.0), 0.01), Soil())
    origins = np.array([(0, 0, 1e6), (1e6, 1e6, 1e5), (1e12, 0, 1e12)])
    assert sim.raycast(origins[:2], -origins[:2]) == pytest.approx(
        np.linalg.norm(origins[:2], axis=1), abs=1e-3
    )
    assert sim.raycast(origins[2], (1e-90, 0, 1e-90)).tolist() == [math.inf]


@pytest.mark.parametrize("yaw", [0.0, 0.7, math.pi, -2.0])
@pytest.mark.parametrize("pitch", [0.0, 2.5])
def test_a_height_map_is_level_and_turns_with_the_heading(yaw, pitch):
    sim, pose = worked(hills()), Pose.from_angles((0.3, -0.2, 4.0), pitch=pitch, yaw=yaw)
    sim.teleport({"bucket": pose})
    ahead, left = np.meshgrid(
        1 + 0.13 * (np.arange(20) - 9.5), 0.13 * (np.arange(31) - 15) - 0.5, indexing="ij"
    )
    x, y = (
        0.3 + ahead * math.cos(yaw) - left * math.sin(yaw),
        ahead * math.sin(yaw) + left * math.cos(yaw) - 0.2,
    )
    found = sim.bodies["bucket"].height_map((20, 31), 0.13, (1.0, -0.5))
    assert found == pytest.approx(height_at(sim, x, y) - 4.0, abs=1e-9)
    assert np.array_equal(found, sim.height_map(pose, (20, 31), 0.13, (1.0, -0.5)))


def test_a_height_map_has_no_ground_in_holes_or_off_the_site():
    sim = Simulator(Terrain.from_heights([[1.0, 1.0], [np.nan, 1.0]], 1.0), Soil())
    expected = np.pad(np.kron([[1.0, 1.0], [np.nan, 1.0]], np.ones((2, 2))), 1, constant_values=np.nan)
    assert sim.height_map(Pose((0, 0, 0)), (6, 6), 0.5) == pytest.approx(expected, nan_ok=True)
    assert np.isnan(sim.height_map(Pose((1e12, 0, 0)))).all()
    assert sim.height_map(Pose.from_angles((0.5, 0.5, 0), roll=math.pi / 2), (1, 1)).tolist() == [[1.0]]


@pytest.mark.parametrize(
    "bad", [{"shape": (0, 3)}, {"shape": (2.5, 3)}, {"shape": (10**5,) * 2}, {"spacing": 0}]
)
def test_a_bad_height_map_is_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        Simulator(Terrain.flat((4.0, 4.0), 0.1), Soil()).height_map(Pose((0, 0, 0)), **bad)
