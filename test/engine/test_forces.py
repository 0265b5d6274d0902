"""The force on a tool that cuts, presses and carries."""

import math
from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, TABLE, case_of, draught, plate_in, trace
from scipy.spatial.transform import Rotation
from worksite import Scoop, Worksite, at, dozer_blade, dump_bed, plate, pose_of

from soilsim_core import Mesh, Pose, Simulator, Terrain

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


def test_bodies_that_carry_one_load_feel_only_its_weight():
    site = Worksite(SCOOP.shape, at(0, 0, 1.9, SCOOP.level), soil=LOAM)
    site.sim.add_body("bed", dump_bed(), pose_of(at(-1.5, 0, 1)))
    site.sim.pour((0.3, 0), 2.0)
    site.sim.step({"tool": pose_of(at(2, 1, 2.9, SCOOP.level)), "bed": pose_of(at(0.5, 1, 2))})
    for body in site.sim.bodies.values():
        assert body.force == pytest.approx([0, 0, -9.81 * body.payload_mass], abs=1)
