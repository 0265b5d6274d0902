"""Steps of any length, from anywhere: underground, over the site's edge, and far from it."""

import numpy as np
import pytest
from worksite import Scoop, Worksite, at, dozer_blade, pose_of

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()


def loaded(**options):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], **options)
    return site, site.move(SCOOP.dig())


@pytest.mark.parametrize("depth", [0.3, 2.0, 10.0])
def test_a_body_may_start_underground_and_come_up_loaded(depth):
    site = Worksite(SCOOP.shape, at(0, 0, -depth, SCOOP.level), cell_size=0.1, size=20.0)
    site.sim.check()
    load = site.move([at(0, 0, 3, SCOOP.level)])
    assert load > 0.8 * SCOOP.struck
    assert site.sim.ledger.ground == -load


def test_the_edge_is_a_wall_to_the_terrain():
    sim = Simulator(Terrain.flat((2, 2), 0.05), Soil())
    sim.pour((1.0, 1.0), 3.0)
    sim.check()
    assert sim.ledger.left == 0
    assert sim.heights().sum() * 0.05**2 == pytest.approx(3.0)


def test_a_blade_may_drive_off_the_site():
    site = Worksite(dozer_blade(), at(0, 0, -0.1), size=6.0)
    site.move([at(0, 0, -0.1), at(8, 0, -0.1)])
    ledger = site.sim.ledger
    assert ledger.left > 0
    assert ledger.ground + ledger.carried + ledger.left == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("distance", [9.0, 1e4, 1e12])
def test_a_load_dumped_beyond_the_edge_is_booked_as_having_left(distance):
    site, load = loaded()
    away = at(distance, 0, 2, SCOOP.level)
    assert site.move([away], spacing=np.inf) == load
    assert site.move([away, at(distance, 0, 2, 1.4)]) == 0
    assert site.sim.ledger.left == load


@pytest.mark.parametrize("far", [(1e12, 1e12, 2), (0, 0, 1e12), (-1e12, 3, 1e9)])
def test_a_load_comes_back_from_any_distance(far):
    site, load = loaded()
    home = site.tool.pose
    site.sim.step({"tool": Pose(far, home.orientation)})
    site.sim.step({"tool": home})
    site.sim.check()
    assert (site.tool.payload_volume, site.tool.pose) == (load, home)


def test_a_step_across_the_site_from_far_away_cuts_as_a_short_one_does():
    floors = []
    for distance in (5.0, 1e9):
        site = Worksite(dozer_blade(), at(-distance, 0, -0.05), size=6.0)
        site.sim.step({"tool": pose_of(at(distance, 0, -0.05))})
        site.sim.check()
        floors.append(site.sim.heights()[:80, 50:70])
    assert np.array_equal(*floors)
    assert floors[0] == pytest.approx(-0.05, abs=1e-4)


def test_two_bodies_that_touch_may_leave_together():
    site, load = loaded()
    site.sim.add_body("other", dozer_blade(), pose_of(at(0.4, 0.5, 2.6)))
    site.sim.step({"tool": pose_of(at(1e10, 0, 2, SCOOP.level)), "other": pose_of(at(1e10, 0.5, 2.6))})
    site.sim.check()
    assert site.tool.payload_volume > 0.9 * load


def test_a_site_at_utm_coordinates_digs_the_same():
    def dig(x, y):
        sim = Simulator(Terrain.flat((12, 12), 0.0625, center=(x, y)), Soil())
        waypoints = [pose_of(at(dx + x, dy + y, *rest)) for dx, dy, *rest in SCOOP.dig()]
        bucket = sim.add_body("bucket", SCOOP.shape, waypoints[0])
        for pose in waypoints:
            sim.step({"bucket": pose})
        return bucket.payload_volume, bucket.soil_points().mean(axis=0) - (x, y, 0)

    (near_load, near_centre), (far_load, far_centre) = dig(0, 0), dig(500_000, 5_390_000)
    assert far_load == pytest.approx(near_load, rel=0.02)
    assert far_centre == pytest.approx(near_centre, abs=0.02)
