"""Soil on a body: it follows the body, stays on its side of the steel, and leaves only by sliding."""

import math

import numpy as np
import pytest
from worksite import Scoop, Worksite, at, path_through, pose_of, turned

from soilsim_core import Mesh, Soil

SCOOP = Scoop()


def filled(volume, scoop=SCOOP, yaw=0.0, height=3.0, **options):
    """A level bucket with soil poured over its deepest point."""
    site = Worksite(scoop.shape, at(0, 0, height, scoop.level, yaw), **options)
    along = scoop.height**2 / scoop.mouth
    site.sim.pour((along * math.cos(yaw), along * math.sin(yaw)), volume)
    return site


def dug(scoop=SCOOP, heading=0.0, **options):
    waypoints = turned(scoop.dig(), heading)
    site = Worksite(scoop.shape, waypoints[0], **options)
    site.move(waypoints)
    return site, waypoints[-1]


def tray(size=1.0):
    corners = [(x * size / 2, y * size / 2, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return Mesh(corners, [(0, 1, 2), (0, 2, 3)])


class TestTinyMotionsAddUp:
    @pytest.mark.parametrize("height", [2.0, 0.0], ids=["in the air", "on the ground"])
    def test_the_load_travels_with_a_body_that_creeps(self, height):
        site = Worksite(tray(), at(0, 0, height))
        site.sim.pour((0, 0), 0.02)
        load, before = site.tool.soil_volume, site.tool.soil_points().mean(axis=0)
        assert site.move([at(0, 0, height), at(1.5, 0.7, height)], spacing=0.0005) == load
        assert site.tool.soil_points().mean(axis=0) - before == pytest.approx((1.5, 0.7, 0), abs=0.05)

    def test_a_creeping_tilt_empties_the_bucket(self):
        site = filled(0.2)
        assert site.move([at(0, 0, 3, SCOOP.level), at(0, 0, 3, 1.3)], spacing=0.0005) == 0

    def test_jitter_on_the_border_of_a_cell_cuts_nothing(self):
        site = Worksite(SCOOP.shape, SCOOP.dig()[0])
        site.move(SCOOP.dig()[:3])
        x, y, z, pitch, *_ = SCOOP.dig()[2]
        jitter = [pose_of(at(x + sign * 0.004, y + sign * 0.004, z, pitch)) for sign in (1, -1)]
        for pose in jitter:
            site.sim.step({"tool": pose})
        before = site.sim.heights()
        for pose in jitter * 100:
            site.sim.step({"tool": pose})
        assert np.array_equal(site.sim.heights(), before)

    def test_a_bucket_that_trembles_in_the_cut_soon_stops_moving_soil(self):
        site = Worksite(SCOOP.shape, SCOOP.dig()[0])
        site.move(SCOOP.dig()[:3])
        noise = np.random.default_rng(0).uniform(-0.004, 0.004, (3000, 6))
        trembling = [tuple(waypoint) for waypoint in SCOOP.dig()[2] + noise]
        load = site.move(trembling, spacing=1)
        assert site.move(trembling, spacing=1) == load


def test_columns_merge_and_part_again():
    """A plate, sloping less than the soil can, takes up fewer columns than when it is level."""
    site = Worksite(tray(4.0), at(0, 0, 3), soil=Soil(1.3))
    for x in np.arange(-0.475, 0.5, 0.05):
        site.sim.pour((x, 0.025), 2e-5)
    load, level = site.tool.payload_volume, np.ptp(site.tool.soil_points()[:, 0])

    def spread():
        points = site.tool.soil_points()
        return len(np.unique(points[:, 0].round(3)))

    flat_columns = spread()
    assert site.move([at(0, 0, 3), at(0, 0, 3, 1.0)]) == load
    tilted_columns = spread()
    assert site.move([at(0, 0, 3, 1.0), at(0, 0, 3)]) == load
    assert tilted_columns < flat_columns <= spread()
    assert np.ptp(site.tool.soil_points()[:, 0]) >= level


class TestSoilStaysOnItsSideOfAWall:
    @pytest.mark.parametrize("seed", range(24))
    def test_while_the_walls_rock_through_the_vertical(self, seed):
        random = np.random.default_rng(seed)
        scoop = Scoop(*random.uniform((0.7, 1.0, 0.8), (1.1, 1.5, 1.4)))
        yaw = random.uniform(0, math.tau)
        site = filled(
            0.05 * scoop.struck, scoop, yaw, cell_size=random.choice([0.025, 0.04, 0.05]), seed=seed
        )
        load = site.tool.payload_volume
        tilts = random.uniform((-0.9, -1, -0.2), (0.1, 1, 0.2), (8, 3))
        rocking = [at(0, 0, 3, pitch, yaw + swing, roll) for pitch, swing, roll in tilts]
        assert site.move([at(0, 0, 3, scoop.level, yaw), *rocking]) == load
        assert not site.sim.heights().any()

    @pytest.mark.parametrize("yaw", [0.0, 0.3, math.pi / 4])
    def test_in_one_of_two_compartments(self, yaw):
        corners = [(x, y, z) for x in (-0.6, 0, 0.6) for y in (-0.4, 0.4) for z in (0, 0.7)]
        quads = [(0, 2, 10, 8), (0, 1, 9, 8), (2, 3, 11, 10), (0, 1, 3, 2), (4, 5, 7, 6), (8, 9, 11, 10)]
        box = Mesh(corners, [face for a, b, c, d in quads for face in ((a, b, c), (a, c, d))])
        site = Worksite(box, at(0, 0, 2, 0, yaw))
        site.sim.pour((0.2 * math.cos(yaw), 0.2 * math.sin(yaw)), 0.05)
        load = site.tool.payload_volume
        rocking = [at(0, 0, 2, -0.8, yaw, 0.3), at(0, 0, 2, 0.3, yaw, -0.3)] * 3
        assert site.move([at(0, 0, 2, 0, yaw), *rocking, at(0, 0, 2)]) == load
        assert site.tool.soil_points()[:, 0].min() > 0


@pytest.mark.parametrize("heading", [0.0, 0.3, 2.2])
class TestAFullBucket:
    def test_spills_nothing_and_shifts_nothing_in_a_level_carry(self, heading):
        site, (x, y, z, pitch, yaw, _) = dug(heading=heading)
        load, points = site.tool.payload_volume, site.tool.soil_points()
        route = [at(x, y, z, pitch, yaw), at(3, -2, z + 1, pitch, yaw + 2), at(-30, 1, z, pitch, yaw - 2)]
        assert site.move(route + route[:1]) == load
        assert site.tool.soil_points() == pytest.approx(points, abs=1e-9)

    @pytest.mark.parametrize("gap", [0.03, 0.005, -0.01])
    def test_keeps_its_load_while_it_skims_the_ground(self, heading, gap):
        site, (x, y, z, pitch, yaw, _) = dug(heading=heading)
        load, low = site.tool.payload_volume, SCOOP.height * math.cos(pitch) + gap
        route = [at(x, y, z, pitch, yaw), *turned([at(-3, 3, z, pitch), at(-3, 3, low, pitch)], heading)]
        route += turned([at(0, 3.5, low, pitch), at(2, 3, low, pitch, -1.5)], heading)
        assert site.move(route) >= 0.97 * load

    def test_keeps_its_load_while_it_swings_beside_another_body(self, heading):
        site, start = dug(heading=heading)
        load = site.tool.payload_volume
        site.sim.add_body("stick", tray(0.3), pose_of(start))
        swing = path_through([start, at(*start[:4], heading + 3)], spacing=0.02)
        site.sim.follow({"tool": swing, "stick": swing + np.array([0, 0, 0.15, 0, 0, 0, 0])})
        site.sim.check()
        assert site.tool.payload_volume >= 0.99 * load

    def test_stops_spilling_when_it_is_rocked_a_little(self, heading):
        site, level = dug(heading=heading)
        rocking = [at(*level[:3], level[3] + tilt, heading) for tilt in (0.06, -0.06)]
        settled = site.move(rocking * 10)
        assert settled > 0.9 * SCOOP.struck
        assert site.move(rocking * 100) == pytest.approx(settled, rel=0.002)

    def test_goes_back_into_the_cut_and_comes_up_full(self, heading):
        site, end = dug(heading=heading)
        load = site.tool.payload_volume
        waypoints = turned(SCOOP.dig(), heading)
        assert site.move([end, waypoints[-2], end]) >= 0.97 * load
        deeper = [at(x, y, z - 0.15, *angles) for x, y, z, *angles in waypoints]
        assert 0.9 * SCOOP.struck < site.move([end, *deeper]) < 1.05 * SCOOP.heaped(0.6)

    def test_tipped_part_of_the_way_and_levelled_keeps_what_did_not_slide(self, heading):
        site, level = dug(heading=heading)
        load, tipped = site.tool.payload_volume, at(*level[:3], 0.2, heading)
        kept = site.move([level, tipped])
        assert 0.3 * load < kept < 0.9 * load
        assert site.move([tipped, level]) >= 0.98 * kept

    @pytest.mark.parametrize("pitch", [0.8, 1.3])
    def test_empties_when_its_floor_is_steeper_than_the_soil_can_stand(self, heading, pitch):
        site, level = dug(heading=heading)
        assert site.move([level, at(*level[:2], 3.0, pitch, heading)]) == 0
        assert site.sim.ledger.ground == 0
