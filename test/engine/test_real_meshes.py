"""Digging, grading and hauling with meshes that are detailed, hollow, open and non-manifold."""

import math
from itertools import product

import numpy as np
import pytest
from cutting import LOAM, trace
from machines import LEVEL, LINKS, MIDDLE, machine
from worksite import Scoop, Worksite, at, backhoe_dig, turned

from soilsim_core import Mesh, Soil
from soilsim_core._engine.simplify import simplify

trimesh = pytest.importorskip("trimesh")

SCOOP = Scoop()


@pytest.fixture(scope="module")
def machines(shared):
    return {name: machine(shared, name) for name in LINKS}


def finely_divided(shape, times):
    vertices, faces = shape.vertices, shape.faces
    for _ in range(times):
        vertices, faces = trimesh.remesh.subdivide(vertices, faces)
    return vertices, faces


@pytest.mark.parametrize(("name", "heaped"), [("zx200", 0.85), ("bed", 6.7)])
@pytest.mark.parametrize(("cell_size", "tolerance"), [(0.05, 0.15), (0.025, 0.10)])
def test_overfilled_they_hold_their_heaped_capacity(machines, name, heaped, cell_size, tolerance):
    shape, pitch = machines[name], LEVEL[name]
    site = Worksite(shape, at(0, 0, 6, pitch), cell_size)
    along = shape.vertices @ (math.cos(pitch), 0, math.sin(pitch))
    for x in np.linspace(along.min(), along.max(), 9)[1:-1]:
        site.sim.pour((x, 0), heaped / 3)
    assert site.tool.payload_volume == pytest.approx(heaped, rel=tolerance)


@pytest.mark.parametrize("heading", [0, 0.4, math.pi / 4, 3.5])
def test_the_zx200_digs_a_full_load_and_dumps_all_of_it(machines, heading):
    dig = turned(backhoe_dig(), heading)
    site = Worksite(machines["zx200"], dig[0])
    assert 0.65 < site.move(dig) < 1.05 * 0.85
    x, y, z, _, yaw, _ = dig[-1]
    assert site.move([dig[-1], at(x, y, z + 1, math.radians(80), yaw)]) == 0


def test_the_zx135u_digs_and_dumps(machines):
    pitches = np.radians([-200, -170, -140, -90, -90, -220])
    places = [(1.5, 2.0), (1.0, 0.85), (-1.0, 0.6), (-1.3, 0.7), (-1.3, 2.5), (-1.3, 3.5)]
    cycle = [at(x, 0, z, pitch) for (x, z), pitch in zip(places, pitches, strict=True)]
    site = Worksite(machines["zx135u"], cycle[0])
    assert site.move(cycle[:-1]) > 0.4
    assert site.move(cycle[-2:]) == 0


@pytest.mark.parametrize("heading", [0, 0.5])
def test_the_hollow_blade_grades_flat_and_swallows_nothing(machines, heading):
    blade = machines["blade"]
    height = -0.1 - blade.vertices[:, 2].min()
    drive = turned([at(-3.6, 0, height + 0.2), at(-3, 0, height), at(2.5, 0, height), at(1, 0, 2)], heading)
    site = Worksite(blade, drive[0])
    site.move(drive[:3])
    x, y = np.meshgrid(site.sim.terrain.x, site.sim.terrain.y, indexing="ij")
    cos, sin = math.cos(heading), math.sin(heading)
    floor = site.sim.heights()[(abs(cos * x + sin * y) < 2) & (abs(cos * y - sin * x) < 1)]
    assert floor == pytest.approx(-0.1, abs=0.001)
    assert site.move(drive[2:]) < 0.001


@pytest.mark.parametrize("yaw", [0, 0.5])
def test_the_bed_hauls_and_empties_within_its_joint_limit(machines, yaw):
    site = Worksite(machines["bed"], at(0, 0, 0.95))
    for x in (0.8, 1.6, 2.4):
        site.sim.pour((x, 0), 0.9)
    tip = -math.radians(65)
    assert site.move([at(0, 0, 0.95), at(-1, 1, 0.95, 0, yaw)]) == pytest.approx(2.7)
    away = at(2 * math.cos(yaw) - 1, 2 * math.sin(yaw) + 1, 0.95, tip, yaw)
    assert site.move([at(-1, 1, 0.95, 0, yaw), at(-1, 1, 0.95, tip, yaw), away]) < 0.005 * 2.7


@pytest.mark.parametrize(("name", "cell_size"), list(product(LEVEL, (0.025, 0.05, 0.1))))
def test_nothing_leaks_while_they_rock(machines, name, cell_size):
    level = at(0, 0, 4, LEVEL[name])
    site = Worksite(machines[name], level, cell_size)
    site.sim.pour((MIDDLE[name], 0), 0.05)
    rock = [at(0, 0, 4, LEVEL[name] + 0.4, 0.3, 0.2), at(0, 0, 4, LEVEL[name] - 0.4, 0, -0.2)]
    assert site.move([level, *rock, *rock]) == pytest.approx(0.05, abs=1e-6)


def test_a_sealed_box_that_is_dragged_through_the_ground_takes_nothing_in():
    box = trimesh.creation.box((1.0, 1.0, 0.6))
    drag = [at(-2, 0, 0.5, 0.2), at(-1.5, 0, 0, 0.2), at(1.5, 0, 0, 0.2, 0.5), at(1.5, 0, 3, 0.2, 0.5)]
    site = Worksite(Mesh(box.vertices, box.faces), drag[0])
    site.move(drag)
    assert site.move([drag[-1], at(1.5, 0, 3, 3.0, 0.5)]) == 0


def test_a_finely_divided_bucket_comes_down_to_few_triangles_and_digs_the_same():
    vertices, faces = finely_divided(SCOOP.shape, 6)
    soup = Mesh(vertices[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3))
    assert len(simplify(soup.vertices, soup.faces, 0.05)[1]) <= 64
    loads = [Worksite(shape, SCOOP.dig()[0]).move(SCOOP.dig()) for shape in (soup, SCOOP.shape)]
    assert loads[0] == pytest.approx(loads[1], rel=0.05)


@pytest.mark.parametrize("cell_size", [0.02, 0.1])
def test_a_simplified_ball_is_closed_and_within_a_quarter_of_a_cell(cell_size):
    ball = trimesh.creation.icosphere(5)
    vertices, faces = simplify(np.array(ball.vertices), np.array(ball.faces), cell_size)
    assert len(faces) < len(ball.faces) / 3
    assert trimesh.Trimesh(vertices, faces).is_watertight
    assert np.linalg.norm(vertices[faces].mean(axis=1), axis=1).min() > 1 - cell_size / 4


@pytest.mark.parametrize("name", LINKS)
def test_simplified_machines_reach_as_far_in_every_direction(machines, name):
    shape = machines[name]
    vertices, _ = simplify(shape.vertices, shape.faces, 0.05)
    directions = trimesh.creation.icosphere(2).vertices.T
    shortfall = (shape.vertices @ directions).max(axis=0) - (vertices @ directions).max(axis=0)
    assert shortfall.max() < 0.05 / 2


def test_a_detailed_speck_is_still_a_body():
    ball = trimesh.creation.icosphere(3, radius=1e-5)
    site = Worksite(Mesh(ball.vertices, ball.faces), at(0, 0, 0.1))
    site.move([at(0, 0, 0.1), at(0, 0, -0.02), at(0, 0, -0.02)])
    assert site.sim.heights().min() == pytest.approx(-0.02, abs=0.002)


@pytest.mark.parametrize("soil", ["sand", "loam", "clay"])
def test_the_blade_feels_much_the_same_at_any_cell_size_and_backs_out_easily(machines, soil):
    z, forces = -0.15 - machines["blade"].vertices[:, 2].min(), []
    for cell_size, start in product((0.05, 0.025), (-4, -3.987)):
        site = Worksite(machines["blade"], at(start, 0, z + 0.2), cell_size, soil=Soil.preset(soil))
        site.move([at(start, 0, z + 0.2), at(-3, 0, z), at(0, 0, z)])
        forces.append(-site.tool.force[0])
        site.move([at(0, 0, z), at(-1, 0, z)])
        assert 0 < site.tool.force[0] < 0.2 * forces[-1]
    assert max(forces) < 1.1 * min(forces)


@pytest.mark.parametrize("heading", [0, 0.3, 0.77])
def test_the_force_on_a_toothed_bucket_rises_smoothly_as_it_fills(machines, heading):
    pitch = 2.3
    z = -0.2 - (machines["zx200"].vertices @ (-math.sin(pitch), 0, math.cos(pitch))).min()
    way = turned([at(x, 0, z, pitch, math.pi) for x in (-4, -3, 3)], heading)
    site = Worksite(machines["zx200"], way[0], soil=LOAM)
    site.move(way[:2])
    forces = np.hypot(*trace(site, way[1:], 0.05).forces[:, :2].T)
    assert abs(np.diff(forces)).max() < 0.05 * forces.mean()
