"""Each limit in the reference for Python and for soil: just inside it works, and just outside it is refused.

These run in the checked build too, where any integer that overflows ends the process.
"""

import math
from itertools import product

import numpy as np
import pytest
from worksite import Scoop, at, pose_of

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

OUTSIDE = 1 + 1e-6
FINEST = 0.001
TRIANGLE = np.array([(0.0, 0, 0), (1, 0, 0), (0, 1, 0)])


def dig(sim, x=0.0, y=0.0, z=0.0):
    """A whole work cycle about a point, with a bucket ten cells wide."""
    size = 10 * sim.terrain.cell_size
    scoop = Scoop(0.8 * size, 1.1 * size, size)
    poses = [pose_of(at(x + dx, y + dy, z + dz, *turn)) for dx, dy, dz, *turn in scoop.cycle()]
    bucket, most = sim.add_body("bucket", scoop.shape, poses[0]), 0.0
    for pose in poses:
        sim.step({"bucket": pose})
        most = max(most, bucket.payload_volume)
        assert np.isfinite([*bucket.force, *bucket.torque, bucket.work]).all()
    sim.check()
    sim.remove_body("bucket")
    assert most > 0.1 * scoop.struck


def refuses(sim, call, message):
    before = sim.revision, sim.ledger, {name: body.pose for name, body in sim.bodies.items()}
    with pytest.raises(ValueError, match=message):
        call()
    assert (sim.revision, sim.ledger, {name: body.pose for name, body in sim.bodies.items()}) == before


def through_a_file(sim, folder):
    sim.save(folder / "site.soilsim")
    return Simulator.load(folder / "site.soilsim")


def tray(size):
    return Mesh(TRIANGLE * size, [(0, 1, 2)])


@pytest.mark.parametrize(("cell_size", "beyond"), [(FINEST, FINEST / OUTSIDE), (100, 100 * OUTSIDE)])
def test_cell_size(cell_size, beyond):
    dig(Simulator(Terrain.flat((100 * cell_size,) * 2, cell_size), Soil.preset("loam")))
    with pytest.raises(ValueError, match="cell_size must be from"):
        Terrain.flat((100 * cell_size,) * 2, beyond)


@pytest.mark.parametrize(("nx", "ny"), [(2**16, 2**12), (2**12, 2**16), (2**14, 2**14)])
def test_grid(nx, ny, tmp_path):
    sim = Simulator(Terrain.flat((nx, ny), 1), Soil())
    for side in (-1, 1):
        dig(sim, side * (nx / 2 - 20), side * (ny / 2 - 20))
        sim.pour((side * nx / 2, side * ny / 2), 100)
    assert through_a_file(sim, tmp_path).heights(np.s_[-1:, -1:]).item() > 1
    for size in ((nx + 1, ny), (nx, ny + 1), (2**16 + 1, 1)):
        with pytest.raises(ValueError, match="the limits are 65,536 a side"):
            Terrain.flat(size, 1)


@pytest.mark.parametrize("soil", [Soil(), Soil.preset("loam")], ids=["plain", "loam"])
def test_relief(soil, tmp_path):
    cliff = np.zeros((160, 80))
    cliff[80:] = top = 2**19 * FINEST
    sim = Simulator(Terrain.from_heights(cliff, FINEST), soil)
    dig(sim, -0.04, -0.02, 0)
    dig(sim, 0.05, -0.02, top)
    sim.pour((0.001, 0.02), 1e-5)
    through_a_file(sim, tmp_path).check()
    with pytest.raises(ValueError, match="allow a range of"):
        Terrain.from_heights(cliff * (1 + 1e-5), FINEST)


SOIL_RANGES = {
    "repose_angle": (0.1, 1.4),
    "density": (50, 10_000),
    "friction_angle": (0, 1),
    "cohesion": (0, 1e7),
    "tool_friction": (0, 1),
    "swell": (0, 1),
}


@pytest.mark.parametrize("corner", list(product(*SOIL_RANGES.values())), ids=str)
def test_every_corner_of_the_soil_s_ranges_with_the_least_or_most_gravity_and_cell_size(corner):
    random = np.random.default_rng(np.multiply(corner, 10).astype(int))
    cell_size, gravity = random.choice([FINEST, 100]), random.choice([0.001, 1000])
    dig(Simulator(Terrain.flat((64 * cell_size,) * 2, cell_size), Soil(*corner), gravity=gravity))


@pytest.mark.parametrize("name", SOIL_RANGES)
def test_soil_beyond_its_ranges(name):
    least, most = SOIL_RANGES[name]
    for value in (least - 1e-6, most * OUTSIDE):
        with pytest.raises(ValueError, match=name):
            Soil(**{name: value})


@pytest.mark.parametrize("gravity", [0.001 / OUTSIDE, 1000 * OUTSIDE])
def test_gravity_beyond_its_range(gravity):
    with pytest.raises(ValueError, match="gravity"):
        Simulator(Terrain.flat((1, 1), 0.1), Soil(), gravity=gravity)


@pytest.mark.parametrize("cell_size", [FINEST, 100])
def test_the_coordinates_of_a_pose(cell_size):
    sim = Simulator(Terrain.flat((40 * cell_size,) * 2, cell_size), Soil())
    body = sim.add_body("tray", tray(20 * cell_size), Pose((0, 0, 1e12)))
    sim.pour((5 * cell_size, 5 * cell_size), 5 * cell_size**3)
    for corner in ((1e12, 1e12, 1e12), (-1e12, -1e12, 5 * cell_size), (1e12, 1e12, 5 * cell_size)):
        sim.step({"tray": Pose(corner)})
    assert body.payload_volume == pytest.approx(5 * cell_size**3)
    for corner in ((1e12, 1e12, -cell_size / 2), (-1e12, -1e12, -cell_size / 2)):
        sim.step({"tray": Pose(corner)})
    sim.check()
    assert sim.heights().min() < 0
    refuses(sim, lambda: sim.follow({"tray": [[1e12 * OUTSIDE, 0, 0, 0, 0, 0, 1]]}), "position must be from")


def test_the_coordinates_of_a_site():
    far = 1e12 - 10
    dig(Simulator(Terrain.flat((10, 10), 0.05, center=(far, -far)), Soil()), far, -far)
    with pytest.raises(ValueError, match="center must be from"):
        Terrain.flat((10, 10), 0.05, center=(1e12 * OUTSIDE, 0))


@pytest.mark.parametrize("soil", [Soil(), Soil(swell=1)], ids=["plain", "swelling"])
def test_depth(soil):
    sim = Simulator(Terrain.flat((0.06, 0.06), FINEST), soil)
    body = sim.add_body("tray", tray(0.01), Pose((0, 0, -100)))
    sim.step({"tray": Pose((0.002, 0, -100))})
    sim.check()
    assert body.payload_volume > 0
    for move in (sim.step, sim.teleport, lambda poses: sim.add_body("new", tray(0.01), poses["tray"])):
        refuses(sim, lambda move=move: move({"tray": Pose((0, 0, -100 * OUTSIDE))}), "below the ground")


def test_the_size_of_a_shape():
    sim = Simulator(Terrain.flat((2100, 8), 1), Soil())
    rail = np.array([(2048.0, 0, 0), (4095.99, 0, 0), (4095.99, 3, 0)])
    body = sim.add_body("rail", Mesh(rail, [(0, 1, 2)]), Pose((-3072, 0, 1)))
    sim.step({"rail": Pose((-3072, 0, -1))})
    sim.step({"rail": Pose((-3070, 1, -1))})
    sim.check()
    assert body.payload_volume > 0
    for shift, message in (([[-1], [0], [0]], "across"), (1, "from its origin")):
        shape = Mesh(rail + np.multiply(shift, (0.02, 0, 0)), [(0, 1, 2)])
        refuses(sim, lambda shape=shape: sim.add_body("new", shape, Pose((0, 0, 9))), message)


def test_the_triangles_of_a_shape():
    faces = np.tile((0, 1, 2), (1_000_001, 1))
    sim = Simulator(Terrain.flat((2, 2), 0.05), Soil())
    body = sim.add_body("tray", Mesh(TRIANGLE, faces[1:]), Pose((0, 0, 1)))
    sim.pour((0.3, 0.3), 0.001)
    assert body.payload_volume == pytest.approx(0.001, rel=0.001)
    with pytest.raises(ValueError, match="the limit is 1,000,000"):
        Mesh(TRIANGLE, faces)


def test_bodies():
    sim, speck = Simulator(Terrain.flat((4, 4), 0.1), Soil()), tray(0.01)
    for number in range(32_766):
        sim.add_body(str(number), speck, Pose((1000 + 10 * number, 0, 0)))

    last = sim.add_body("last", tray(1), Pose((0, 0, 0.01)))
    sim.pour((0.3, 0.3), 0.001)
    assert last.payload_volume == pytest.approx(0.001, rel=0.01)
    refuses(sim, lambda: sim.add_body("more", tray(1), Pose((0, 0, 9))), "at most 32767 bodies")


@pytest.mark.parametrize(
    ("size", "cell_size", "volume", "repose"), [(36, 0.05, 200, 0.6), (4, 0.01, 1.4, 0.6), (3, 0.01, 9, 1.4)]
)
def test_a_pour_of_over_a_million_cubic_cells_is_a_cone(size, cell_size, volume, repose):
    sim = Simulator(Terrain.flat((size, size), cell_size), Soil(repose))
    sim.pour((cell_size / 2, cell_size / 2), volume)
    sim.check()
    slope, heights = math.tan(repose), sim.heights()
    peak = (3 * volume * slope**2 / math.pi) ** (1 / 3)
    distance = np.hypot(*np.meshgrid(sim.terrain.x - cell_size / 2, sim.terrain.y - cell_size / 2))
    assert heights.sum() * cell_size**2 == pytest.approx(volume)
    assert abs(heights - np.maximum(peak - slope * distance, 0)).max() < 0.01 * peak


def test_the_volume_of_one_pour():
    sim, most = Simulator(Terrain.flat((0.11, 0.11), FINEST), Soil()), 2**30 * FINEST**3
    refuses(sim, lambda: sim.pour((0, 0), most * OUTSIDE), "volume must be from")
    sim.pour((0, 0), most)
    sim.check()
    assert sim.heights().mean() == pytest.approx(most / 0.11**2)


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (40, 40)])
def test_the_depth_of_all_pours(shape, tmp_path):
    ground = np.zeros(shape)
    sim, area = Simulator(Terrain.from_heights(ground, FINEST), Soil(1.4)), ground.size * FINEST**2
    for _ in range(2):
        sim.pour((0, 0), 50 * area / OUTSIDE)
    assert through_a_file(sim, tmp_path).heights().mean() == pytest.approx(100, rel=1e-5)
    refuses(sim, lambda: sim.pour((0, 0), 0.001 * area), "volume must be from")


@pytest.mark.parametrize("height", [0.0005, 0.1], ids=["on the ground", "in the air"])
def test_a_huge_pour_runs_off_a_body(height):
    sim = Simulator(Terrain.flat((0.06, 0.06), FINEST), Soil())
    body = sim.add_body("tray", tray(0.01), Pose((0, 0, height)))
    sim.pour((0.002, 0.002), 0.02)
    sim.check()
    assert sim.ledger.left == 0
    assert sim.ledger.ground + body.soil_volume == pytest.approx(0.02)
    assert np.median(sim.heights()) == pytest.approx(0.02 / 0.06**2, rel=0.01)


@pytest.mark.parametrize("island", [1, 5])
@pytest.mark.parametrize("is_covered", [False, True], ids=["bare", "under a body"])
def test_soil_that_holes_pen_in_stops_rising_and_is_booked_as_having_left(island, is_covered, tmp_path):
    ground = np.full((61, 61), np.nan)
    ground[30 : 30 + island, 30 : 30 + island] = 0
    sim = Simulator(Terrain.from_heights(ground, FINEST), Soil())
    if is_covered:
        sim.add_body("tray", tray(0.015), Pose((-0.001, -0.001, 0)))
    sim.pour((0, 0), 0.3)
    sim.add_body("high", tray(0.01), Pose((0, 0, 2000)))
    sim.add_body("beside it", tray(0.01), Pose((0, 0, 2000)))
    sim = through_a_file(sim, tmp_path)
    assert sim.ledger.left > 0.1
    assert sim.ledger.ground + sim.ledger.carried > 700_000 * FINEST**3
