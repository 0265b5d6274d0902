"""Digging, grading and piling give the right shapes and amounts, for any tool, heading, cell and seed."""

import math

import numpy as np
import pytest
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, path_through, pose_of, turned

from soilsim_core import Blade, Simulator, Soil, Terrain


def random_job(seed):
    """A bucket 20 to 40 cells wide, a heading, and the options of a worksite."""
    random = np.random.default_rng(seed)
    height = random.uniform(0.4, 1.2)
    scoop = Scoop(height, height * random.uniform(1.25, 1.55), height * random.uniform(1.0, 1.4))
    options = {"cell_size": scoop.width / random.uniform(20, 40), "seed": seed, "size": 16.0}
    return scoop, random.uniform(0, math.tau), options


def scooped(scoop, heading, options, spacing=0.02):
    waypoints = turned(scoop.dig(), heading)
    return Worksite(scoop.shape, waypoints[0], **options).move(waypoints, spacing)


def along_and_across(terrain, heading):
    x, y = np.meshgrid(terrain.x, terrain.y, indexing="ij")
    return x * math.cos(heading) + y * math.sin(heading), y * math.cos(heading) - x * math.sin(heading)


@pytest.mark.parametrize("seed", range(10))
class TestAnyBucket:
    def test_comes_up_full_at_every_heading(self, seed):
        scoop, heading, options = random_job(seed)
        loads = [scooped(scoop, turn, options) for turn in (0, math.pi / 4, heading)]
        assert 0.9 * scoop.struck <= min(loads) <= max(loads) <= 1.05 * scoop.heaped(0.6)
        assert np.ptp(loads) <= 0.1 * np.mean(loads)

    def test_digs_the_same_at_any_pose_rate(self, seed):
        loads = [scooped(*random_job(seed), spacing) for spacing in (0.001, 0.03, 100)]
        assert np.ptp(loads) <= 0.03 * np.mean(loads)

    def test_holds_its_heaped_capacity(self, seed):
        scoop, heading, options = random_job(seed)
        site = Worksite(scoop.shape, at(0, 0, 4, scoop.level, heading), **options)
        spots = [(u, v) for u in np.linspace(0.15, 0.85, 8) for v in np.linspace(-0.3, 0.3, 5)]
        for u, v in spots * 4:
            [(x, y, *_)] = turned([at(u * scoop.mouth, v * scoop.width, 0)], heading)
            site.sim.pour((x, y), scoop.heaped(0.6) / 60)
        assert site.tool.payload_volume == pytest.approx(scoop.heaped(0.6), rel=0.1)

    def test_leaves_as_much_on_one_side_as_on_the_other(self, seed):
        scoop, heading, options = random_job(seed)
        waypoints = turned(scoop.dig(), heading)
        site = Worksite(scoop.shape, waypoints[0], **options)
        site.move(waypoints)
        _, across = along_and_across(site.sim.terrain, heading)
        cut = np.maximum(-site.sim.heights(), 0)
        assert abs((cut * across).sum() / cut.sum()) < options["cell_size"]


@pytest.mark.parametrize("heading", [0.0, 0.5], ids=["walls on the borders of cells", "oblique"])
@pytest.mark.parametrize("spacing", [0.02, 0.002])
def test_noise_in_the_poses_does_not_empty_the_scoop(heading, spacing):
    scoop, waypoints = Scoop(), turned(Scoop().dig(), heading)
    path = path_through(waypoints, spacing)
    site = Worksite(scoop.shape, waypoints[0])
    site.sim.follow(
        {"tool": path + np.random.default_rng(0).normal(0, [0.002] * 3 + [0.001] * 4, path.shape)}
    )
    site.sim.check()
    assert site.tool.payload_volume == pytest.approx(scooped(scoop, heading, {}), rel=0.05)


@pytest.mark.parametrize("gap", [0.02, 0.06])
def test_digging_beside_a_sheet_pile_puts_no_soil_behind_it(gap):
    scoop = Scoop()
    site = Worksite(scoop.shape, scoop.dig()[0])
    sheet = Blade((0, 0, 1), (0, 0, 3), (0, 0, -1), width=14.0)
    site.sim.add_body("sheet", sheet, pose_of(at(0, scoop.width / 2 + gap, 0.001, yaw=math.pi / 2)))
    site.sim.step(
        {"sheet": pose_of(at(0, scoop.width / 2 + gap, 0, yaw=math.pi / 2))}
    )  # the ground makes way
    behind = site.sim.terrain.y > scoop.width / 2 + gap + 0.05
    before = site.sim.heights()[:, behind]
    assert site.move(scoop.dig()) > 0.9 * scoop.struck
    assert np.array_equal(site.sim.heights()[:, behind], before)


THIN_BLADE = Blade(joint=(0, 0, 0.6), base=(0, 0, 1.2), teeth=(0, 0, 0), width=3.0)


@pytest.mark.parametrize("blade", [dozer_blade(), THIN_BLADE], ids=["raked", "thin and upright"])
@pytest.mark.parametrize(("heading", "cell_size"), [(0, 0.05), (0.2, 0.1), (math.pi / 4, 0.05), (4.1, 0.04)])
class TestAnyBlade:
    @pytest.mark.parametrize("angle", [0.0, 0.4], ids=["square", "angled"])
    def test_leaves_a_flat_floor(self, blade, heading, cell_size, angle):
        waypoints = turned([at(x, y, z, 0, angle) for x, y, z, *_ in dozer_pass(depth=0.12)], heading)
        site = Worksite(blade, waypoints[0], cell_size)
        site.move(waypoints)
        along, across = along_and_across(site.sim.terrain, heading)
        floor = site.sim.heights()[(abs(along) < 1.6) & (abs(across) < 0.6)]
        assert floor == pytest.approx(-0.12, abs=0.001)

    def test_cuts_a_ramp(self, blade, heading, cell_size):
        waypoints = turned([at(-2, 0, 0), at(2, 0, -0.2)], heading)
        site = Worksite(blade, waypoints[0], cell_size)
        site.move(waypoints)
        along, across = along_and_across(site.sim.terrain, heading)
        error = site.sim.heights() + (along + 2) * 0.05
        assert abs(error[(abs(along) < 1.4) & (abs(across) < 0.6)]).max() < 0.1 * cell_size

    def test_pushes_its_heap_straight_ahead(self, blade, heading, cell_size):
        waypoints = turned(dozer_pass(), heading)
        site = Worksite(blade, waypoints[0], cell_size)
        site.move(waypoints)
        _, across = along_and_across(site.sim.terrain, heading)
        fill = np.maximum(site.sim.heights(), 0)
        # Between the grid's eight directions, a heap's face turns a little towards the nearest of them.
        is_on_grid = heading in (0, math.pi / 4)
        assert abs((fill * across).sum() / fill.sum()) < (cell_size if is_on_grid else 0.04 * 3.0)


def test_a_floor_that_sinks_as_it_advances_smears_nothing_backwards():
    scoop = Scoop()
    waypoints = [at(-0.5, 0, scoop.height + 0.1), at(0, 0, scoop.height - 0.2)]
    site = Worksite(scoop.shape, waypoints[0])
    site.move(waypoints)
    along, across = along_and_across(site.sim.terrain, 0.0)
    error = site.sim.heights() - np.minimum(0, -0.2 - 0.6 * along)
    assert error[(along < -0.1) & (abs(across) < 0.1)].max() < 0.25 * 0.05


@pytest.mark.parametrize("depth", [0.004, 0.02, 0.3])
def test_a_tool_pressed_in_and_lifted_reaches_its_full_depth(depth):
    scoop = Scoop()
    site = Worksite(scoop.shape, at(0, 0, 1.0))
    site.move([at(0, 0, 1.0), at(0, 0, scoop.height - depth), at(0, 0, 1.0)], spacing=0.003)
    assert site.sim.heights().min() == pytest.approx(-depth, abs=0.05 / 32)


@pytest.mark.parametrize("repose_angle", [0.3, 0.6, 0.9])
@pytest.mark.parametrize(("cell_size", "pours"), [(0.02, 1), (0.05, 1), (0.05, 2000)])
def test_a_pile_is_a_cone_and_nowhere_too_steep(repose_angle, cell_size, pours):
    sim = Simulator(Terrain.flat((8, 8), cell_size), Soil(repose_angle))
    for _ in range(pours):
        sim.pour((0.3, -0.2), 2.0 / pours)
    heights, slope = sim.heights(), math.tan(repose_angle)
    assert heights.max() == pytest.approx((6 * slope**2 / math.pi) ** (1 / 3), rel=0.05)
    assert max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)) <= 1.07 * slope * cell_size
    x, y = np.meshgrid(sim.terrain.x - 0.3, sim.terrain.y + 0.2, indexing="ij")
    radius, foot = np.hypot(x, y), heights > 0.1 * heights.max()
    assert radius[heights > 0].max() < 1.1 * heights.max() / slope + 2 * cell_size
    assert radius[foot].max() < 1.05 * radius[~foot].min() + 2 * cell_size


@pytest.mark.parametrize("seed", range(6))
def test_a_dumped_load_lies_in_a_round_heap_with_no_fingers(seed):
    cycle = turned(Scoop(1.0, 1.4, 1.2).cycle(), 0.2 * seed)
    site = Worksite(Scoop(1.0, 1.4, 1.2).shape, cycle[0], size=20, seed=seed)
    site.move(cycle[:-1])
    before = site.sim.heights()
    site.move(cycle[-2:])
    i, j = np.nonzero(site.sim.heights() - before)
    assert np.hypot(i - i.mean(), j - j.mean()).max() < 1.2 * math.sqrt(len(i) / math.pi)


def test_a_pour_too_small_to_raise_a_whole_wide_pile_comes_to_rest():
    sim = Simulator(Terrain.flat((30, 30), 0.05), Soil(0.1))
    for volume in (150.0, 0.02, 0.03):
        sim.pour((0, 0), volume)
    sim.check()
    assert sim.heights().max() == pytest.approx((450 * math.tan(0.1) ** 2 / math.pi) ** (1 / 3), rel=0.05)


def test_a_pile_does_not_grow_through_a_wall_that_hovers_beside_it():
    site = Worksite(Blade((0, 0, 1), (0, 0, 2), (0, 0, 0), width=8.0), at(0, 0, 0.1))
    site.sim.pour((0.6, 0), 3.0)
    site.sim.check()
    assert 0 < site.sim.heights()[site.sim.terrain.x < -0.05].max() < 0.15


def test_a_bucket_dumps_into_another_and_not_onto_the_ground():
    scoop, bed = Scoop(0.4, 0.55, 0.5), Scoop(1.5, 2.0, 2.0)
    site = Worksite(scoop.shape, at(0, 0, 4, scoop.level))
    site.sim.pour((0.25, 0), 0.03)
    catcher = site.sim.add_body("bed", bed.shape, pose_of(at(-0.8, 0, 2, bed.level)))
    load = site.tool.payload_volume
    assert site.move([at(0, 0, 4, scoop.level), at(0, 0, 4, 1.3)]) == 0
    assert catcher.payload_volume == load
