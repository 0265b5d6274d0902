"""The force on a tool that cuts, presses and carries."""

import math
from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, TABLE, case_of, draught, plate_in, trace
from scipy.spatial.transform import Rotation
from worksite import Scoop, Worksite, at, dozer_blade, dump_bed, plate, pose_of, turned

from soilsim_core import Mesh, Pose, Simulator, Terrain, earthmoving_equation

SCOOP = Scoop()
SOILS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])
RAKES = pytest.mark.parametrize("rake", [math.pi / 2, math.pi / 4], ids=["upright", "raked"])


def first_draught(soil=LOAM, **cut):
    return draught(plate_in(soil, **cut), 0.02)[-1]


@pytest.mark.parametrize(("row", "expected"), TABLE[:3])
@pytest.mark.parametrize("heading", [0, 0.4, math.pi / 4, 3.5])
def test_a_wide_plate_starts_with_the_thrust_of_rankine_and_coulomb(row, expected, heading):
    soil, rake = case_of(row)
    force = first_draught(soil, depth=0.3, width=3.0, rake=rake, heading=heading)
    assert force / 3 == pytest.approx(expected[3], rel=0.12)


def test_the_force_grows_with_depth_width_cohesion_and_the_heap():
    for forces in (
        [first_draught(depth=depth) for depth in (0.03, 0.1, 0.11, 0.2, 0.4)],
        [first_draught(width=width) for width in (0.3, 1.0, 1.1, 3.0)],
        [first_draught(replace(LOAM, cohesion=cohesion)) for cohesion in (0, 500, 5000, 50_000)],
        draught(plate_in(LOAM, width=3.0), 2.0)[[5, 50, 150, 400]],
    ):
        assert np.all(np.diff(forces) > 0)


@SOILS
def test_resistance_builds_up_over_a_centimetre_holds_and_lets_go(soil):
    site = plate_in(soil)
    forward = draught(site, 0.02, 0.001)
    assert forward[0] == 0
    assert forward[5] == pytest.approx(0.5 * forward[-1], rel=0.2)
    assert forward[12] == pytest.approx(forward[-1], rel=0.02)

    working = draught(site, 0.5)[-1]
    for _ in range(100):
        site.sim.step({"tool": site.tool.pose})
    assert -site.tool.force[0] == working

    back = draught(site, -0.012, 0.001)
    assert np.all(np.diff(back) <= 0)
    assert abs(back[-1]) < 0.05 * working


@SOILS
def test_only_the_weight_remains_in_the_air(soil):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=soil)
    assert not site.tool.force.any()
    site.move(SCOOP.dig())
    assert site.tool.payload_mass > 500
    assert site.tool.force == pytest.approx([0, 0, -9.81 * site.tool.payload_mass])
    site.move(SCOOP.cycle()[4:])
    assert not site.tool.force.any()


@SOILS
@pytest.mark.parametrize("pitch", [-0.8, -0.4, 0, 0.4, 0.8])
@pytest.mark.parametrize("shape", [SCOOP.shape, dozer_blade()], ids=["bucket", "blade"])
def test_steel_that_skims_the_ground_feels_nothing(soil, pitch, shape):
    z = 0.002 - (shape.vertices @ (-math.sin(pitch), 0, math.cos(pitch))).min()
    way = [at(x, y, z, pitch) for x, y in ((0, 0), (1, 0), (0, 0), (0.3, 0.5))]
    assert not trace(Worksite(shape, way[0], soil=soil), way, 0.01).forces.any()


@SOILS
def test_sweeping_a_little_loose_soil_backwards_takes_less_than_its_weight(soil):
    site = Worksite(dozer_blade(), at(1, 0, 0.002), soil=soil)
    for y in np.linspace(-1, 1, 5):
        site.sim.pour((0, y), 0.02)
    forces = trace(site, [at(1, 0, 0.002), at(-1, 0, 0.002)]).forces[:, 0]
    assert 0.1 < forces.max() / (0.1 * soil.loose_density * 9.81) < 1


def force_on(heights_at, shape, start, end, soil):
    grid = Terrain.flat((8, 5), 0.05)
    sim = Simulator(Terrain.from_heights(heights_at(*np.meshgrid(grid.x, grid.y, indexing="ij")), 0.05), soil)
    tool = sim.add_body("tool", shape, pose_of(start))
    sim.step({"tool": pose_of(end)})
    return tool.force


def test_a_ridge_resists_in_proportion_to_its_width_wherever_it_meets_a_wide_blade():
    def ridge(middle, width):
        cut = plate(3.2), at(-2, 0, 0.2), at(0, 0, 0.2), CLAY
        return -force_on(lambda _, y: 0.5 * (abs(y - middle) < width / 2), *cut)[0] / width

    forces = [ridge(middle, width) for middle in (0, 0.1, 0.2, 1.25) for width in (0.3, 0.6)]
    assert forces == pytest.approx([ridge(0, 3.2)] * 8, rel=0.35)


def test_a_slight_grade_changes_the_force_slightly():
    def on_grade(grade):
        start, end = (at(x, 0, grade * x - 0.2) for x in (-2, 2))
        return force_on(lambda x, _: grade * x, plate(rake=1.0), start, end, LOAM)

    level = on_grade(0)
    for grade in (-0.02, 0.02):
        assert on_grade(grade) == pytest.approx(level, abs=0.1 * np.linalg.norm(level))


@SOILS
def test_the_force_is_finite_and_resists_at_every_rake(soil):
    """A plate that leans far forward is a footing, and bears hundreds of kilonewtons."""
    for rake in np.radians(np.arange(10, 175, 10)):
        site = plate_in(soil, rake=rake)
        assert draught(site, 0.3)[-1] > 0
        assert np.linalg.norm(site.tool.force) < 1e6


@SOILS
@RAKES
@pytest.mark.parametrize("degrees", [0, 10, 22, 40, 44, 44.5, 45, 200])
def test_a_steady_cut_has_under_5_percent_ripple(soil, rake, degrees):
    site = plate_in(soil, rake=rake, heading=math.radians(degrees))
    draught(site, 5.0, 0.1)
    forces = draught(site, 4.0, 0.01)
    assert np.ptp(forces) < 0.05 * forces.mean()


@SOILS
@RAKES
def test_the_cell_size_and_the_pose_rate_matter_little(soil, rake):
    def steady(cell_size, spacing):
        return draught(plate_in(soil, rake=rake, heading=0.3, cell_size=cell_size), 3.0, spacing)

    usual, fine, rare = steady(0.05, 0.002), steady(0.025, 0.002), steady(0.05, 0.2)
    assert fine.mean() == pytest.approx(usual.mean(), rel=0.1)
    assert rare[-1] == pytest.approx(usual[-1], rel=0.02)


def test_a_load_weighs_where_it_lies():
    site = Worksite(dump_bed(), at(0, 0, 1), soil=LOAM)
    site.sim.pour((2.0, 0.3), 0.05)
    site.move([at(0, 0, 1), at(1, 1, 2, 0, math.pi / 2)])
    arm = site.tool.soil_points().mean(axis=0) - site.tool.pose.position
    assert arm[:2] == pytest.approx((-0.3, 2.0), abs=0.05)
    assert site.tool.torque == pytest.approx(np.cross(arm, site.tool.force), abs=-0.01 * site.tool.force[2])


def test_the_torque_is_that_of_a_force_on_the_buried_face():
    site = plate_in(LOAM, depth=0.4)
    draught(site, 0.02)
    assert site.tool.torque[1] / site.tool.force[0] == pytest.approx(0.4 * 0.4, rel=0.2)

    shape = plate()
    site = Worksite(Mesh(shape.vertices + np.array([0, 2, 0]), shape.faces), at(0, 0, -0.4), soil=LOAM)
    draught(site, 0.02)
    assert site.tool.torque[2] / site.tool.force[0] == pytest.approx(-2, rel=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_the_axes_in_which_a_mesh_is_drawn_do_not_matter(seed):
    turn, shape = Rotation.random(random_state=seed), SCOOP.shape
    site = Worksite(shape, at(0, 0, 0.6), soil=LOAM)
    site.sim.add_body(
        "turned",
        Mesh(turn.inv().apply(shape.vertices.copy()), shape.faces),
        Pose((0, 3, 0.6), turn.as_quat()),
    )
    site.sim.step({"tool": Pose((1, 0, 0.6)), "turned": Pose((1, 3, 0.6), turn.as_quat())})
    force = site.tool.force
    assert site.sim.bodies["turned"].force == pytest.approx(force, abs=0.1 * np.linalg.norm(force))


def test_a_footing_on_clay_bears_prandtls_load():
    soil = replace(CLAY, friction_angle=0)
    footing = Mesh([(0, 0, 0), (1, 0, 0), (1, 3, 0), (0, 3, 0)], [(0, 1, 2), (0, 2, 3)])
    site = Worksite(footing, at(0, 0, 0.1), soil=soil)
    forces = trace(site, [at(0, 0, 0.1), at(0, 0, -0.03)], 0.001).forces[:, 2]
    assert not forces[:99].any()
    assert forces[-1] == pytest.approx((2 + math.pi) * soil.cohesion * 3, rel=0.1)


def test_a_bed_bears_what_a_tool_does_to_its_load():
    site = Worksite(plate(), at(1.5, 0, 4), soil=SAND)
    bed = site.sim.add_body("bed", dump_bed(), pose_of(at(0, 0, 1)))
    for x in (1.2, 1.8, 2.4):
        site.sim.pour((x, 0), 1.0)
    site.move([at(1.5, 0, 4), at(1.5, 0, 1.3), at(1.8, 0, 1.3)])
    assert site.tool.force[0] < -500
    assert site.tool.force + bed.force == pytest.approx(
        [0, 0, -9.81 * SAND.density * site.sim.ledger.carried]
    )


def test_bodies_that_carry_one_load_together_cut_none_of_it():
    site = Worksite(SCOOP.shape, at(0, 0, 1.9, SCOOP.level), soil=LOAM)
    site.sim.add_body("bed", dump_bed(), pose_of(at(-1.5, 0, 1)))
    site.sim.pour((0.3, 0), 2.0)
    site.sim.step({"tool": pose_of(at(2, 1, 2.9, SCOOP.level)), "bed": pose_of(at(0.5, 1, 2))})
    total = sum(body.force for body in site.sim.bodies.values())
    assert total == pytest.approx([0, 0, -9.81 * LOAM.density * site.sim.ledger.carried], abs=1)
    weight = 9.81 * LOAM.loose_density * site.tool.soil_volume
    assert site.tool.force == pytest.approx(
        [0, 0, -weight], abs=0.02 * weight
    )  # the heap leans on it a little


@SOILS
@pytest.mark.parametrize("rake", np.radians([90, 65, 45]))
def test_the_force_varies_by_under_8_percent_with_the_heading(soil, rake):
    means = []
    for degrees in (0, 3, 10, 22, 33, 40, 44, 44.5, 45, 90, 200):
        site = plate_in(soil, rake=rake, heading=math.radians(degrees))
        draught(site, 5.0, 1.0)
        means.append(draught(site, 4.0, 0.05).mean())
    assert np.ptp(means) < 0.08 * np.mean(means)


def with_side_wedges(soil, depth, width, rake):
    """McKyes and Ali's horizontal force, on the plane that is weakest by weight, as they choose it."""
    plane, push = np.linspace(0.05, 1.5, 500), rake + soil.tool_friction
    slip = 1 / np.tan(plane + soil.friction_angle)
    drive, reach = math.cos(push) + math.sin(push) * slip, 1 / math.tan(rake) + 1 / np.tan(plane)
    sides = depth / width * np.sqrt(reach**2 - 1 / math.tan(rake) ** 2)
    weight = soil.density * 9.81 * depth * reach / 2 * (1 + 2 * sides / 3)
    pressure = (weight + soil.cohesion * (1 + slip / np.tan(plane)) * (1 + sides)) / drive
    return pressure[np.where(drive > 0, weight / drive, np.inf).argmin()] * depth * width * math.sin(push)


@SOILS
@RAKES
@pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0), (0.1, 0.3), (0.025, 2.0)])
@pytest.mark.parametrize(("depth", "width"), [(0.3, 0.05), (0.45, 0.1), (0.3, 0.1)])
def test_a_ripper_has_side_wedges(soil, rake, cell_size, heading, depth, width):
    site = plate_in(soil, depth, width, rake, heading, cell_size)
    forces = draught(site, 0.02)[-1], draught(site, 2.0, 0.1)[-1]
    assert min(forces) > 1.4 * earthmoving_equation(soil, depth, width, rake).horizontal
    if soil is not CLAY or rake == math.pi / 2:  # or else their plane is upright, and has no side wedges
        assert forces == pytest.approx([with_side_wedges(soil, depth, width, rake)] * 2, rel=0.3)


def test_shanks_far_apart_each_have_their_own_and_shanks_close_together_share_them():
    def shanks(*places):
        shank = plate(0.08)
        vertices = np.concatenate([shank.vertices + np.array([0, y, 0]) for y in places])
        faces = np.concatenate([shank.faces + k * len(shank.vertices) for k in range(len(places))])
        return draught(Worksite(Mesh(vertices, faces), at(0, 0, -0.3), soil=CLAY), 0.02)[-1]

    assert shanks(-1.2, 0, 1.2) == pytest.approx(3 * shanks(0), rel=0.1)
    assert shanks(0) < shanks(-0.15, 0, 0.15) < 0.75 * 3 * shanks(0)


def test_a_knife_has_next_to_no_side_wedges():
    assert first_draught(depth=0.4, width=0.01) < 0.1 * first_draught(depth=0.4, width=0.1)


@SOILS
def test_a_standing_wall_feels_a_heap_at_rest(soil):
    site = Worksite(plate(3.0), at(0, 0, 0), soil=soil)
    site.sim.pour((0.3, 0), 1.0)
    against = site.sim.heights(site.sim.terrain.window((0.06, -1.5, 0.09, 1.5)))
    at_rest = 0.5 * soil.loose_density * 9.81 * np.sum(against**2 / 2) * 0.05
    assert site.tool.force[0] == pytest.approx(-at_rest, rel=0.15)
    assert site.tool.work == 0


@SOILS
@pytest.mark.parametrize("heading", [0, 0.6])
def test_a_standing_wall_feels_a_heap_that_is_pushed_against_it(soil, heading):
    way = turned([at(x, 0, -0.1) for x in (-3, -1.5, -0.4, -1.5)], heading)
    site, ahead = Worksite(plate(2.0), way[0], soil=soil), (math.cos(heading), math.sin(heading), 0)
    wall = site.sim.add_body("wall", plate(3.0), pose_of(at(0, 0, 0, 0, heading)))
    site.move(way[:2])
    free = -site.tool.force @ ahead
    assert not wall.force.any()
    site.move(way[1:3])
    assert 0.25 * free < wall.force @ ahead < -site.tool.force @ ahead
    site.move(way[2:])
    assert 200 < wall.force @ ahead < 0.3 * free  # the heap is still there


def test_the_edge_of_the_site_is_no_weak_plane():
    def force_at(x):
        return draught(Worksite(plate(3.0), at(x, 0, -0.5), size=12.0, soil=SAND), 0.02)[-1]

    assert force_at(5.5) == pytest.approx(force_at(0), rel=0.1)
