"""Slopes, cliffs and holes under the tools, and reading part of the ground."""

import math
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from worksite import Scoop, at, dozer_blade, dozer_pass, path_through, pose_of

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
FLAT = Terrain.flat((12, 12), 0.05)
X, Y = np.meshgrid(FLAT.x, FLAT.y, indexing="ij")
QUANTUM = 0.05 / 1024


def site(heights, **options):
    return Simulator(Terrain.from_heights(heights, 0.05, **options), Soil(0.6))


def work(sim, shape, waypoints, offset=(0, 0, 0)):
    path = path_through(waypoints, 0.02) + np.array([*offset, 0, 0, 0, 0])
    tool = sim.add_body("tool", shape, Pose(path[0, :3], path[0, 3:]))
    sim.follow({"tool": path})
    sim.check()
    return tool


def change(sim):
    return sim.heights() - sim.terrain.heights()


@pytest.mark.parametrize("slope", [0.3, 0.5, 0.6, 0.66, 0.7, 0.73, 1.0, 5.0])
@pytest.mark.parametrize("roughness", [0, 0.02])
def test_a_spill_on_any_slope_moves_only_the_spilled_soil(slope, roughness):
    noise = np.random.default_rng(0).normal(0, roughness, X.shape)
    sim = site(slope * np.maximum(0.8 * X + 0.6 * Y, 0) + noise)
    for volume in (0.0002, 0.01, 0.3):
        sim.pour((2.0, 1.0), volume)
    sim.check()
    assert change(sim).min() == 0
    assert change(sim).sum() * 0.05**2 == pytest.approx(0.3102, abs=1e-6)


def test_spilled_soil_runs_to_the_foot_of_a_steep_slope():
    sim = site(2 * np.maximum(X, 0))
    sim.pour((4.0, 0.0), 0.1)
    assert change(sim)[X > 0.5].max() == 0


def test_a_cliff_stands_while_a_tool_passes_and_digs_nearby():
    sim = site(np.where(Y > 1.5, 5.0, 0.0))
    assert work(sim, SCOOP.shape, SCOOP.dig()).payload_volume > 0.9 * SCOOP.struck
    assert not change(sim)[Y > 1.5].any()


@pytest.mark.parametrize("slope", [0.8, 1.5, 4.0])
def test_a_cut_at_the_foot_of_a_steep_hill_does_not_bring_the_hill_down(slope):
    sim = site(slope * np.maximum(Y - 0.5, 0))
    work(sim, SCOOP.shape, SCOOP.dig())
    assert change(sim)[(Y > 0.6) & (Y < 0.8)].min() < -0.05
    assert not change(sim)[Y > 2.5].any()


def test_a_little_soil_runs_to_the_foot_of_a_long_hill_in_little_memory():
    """One patch around its whole way would take over 100 MB."""
    script = """
import resource, numpy as np
from soilsim_core import Simulator, Soil, Terrain
along = np.arange(1600, dtype=np.float32) * np.float32(0.03)
sim = Simulator(Terrain.from_heights(np.maximum(along[:, None] + along - 6, 0), 0.05), Soil())
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 40_000_000, -1))
sim.pour((38, 38), 0.01)
sim.check()
print(sim.loose_depths(np.s_[:250, :250]).sum() * 0.05**2)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd="/", capture_output=True, text=True)
    assert float(run.stdout or 0) == pytest.approx(0.01, rel=0.01), run.stderr


def test_the_wall_of_a_cut_in_rough_ground_slumps():
    sim = site(np.random.default_rng(0).uniform(-0.03, 0.03, X.shape))
    work(sim, SCOOP.shape, SCOOP.dig())
    section = sim.heights()[(FLAT.x > -1.5) & (FLAT.x < -0.5)].mean(axis=0)
    assert section.min() < -0.2
    assert abs(np.diff(section)).max() / 0.05 < 1.3 * math.tan(0.6)


def test_a_dig_at_map_coordinates_is_the_dig_at_the_origin():
    near, far = site(0.1 * X), site(0.1 * X + 1500, center=(512_000, 5_390_000))
    loads = [
        work(near, SCOOP.shape, SCOOP.dig()).payload_volume,
        work(far, SCOOP.shape, SCOOP.dig(), (512_000, 5_390_000, 1500)).payload_volume,
    ]
    assert loads[1] == pytest.approx(loads[0], rel=0.01)
    assert abs(change(far) - change(near)).mean() < 0.001


def test_the_depth_limit_counts_from_the_lowest_ground():
    sim = site(X - 2000)
    sim.add_body("tool", SCOOP.shape, Pose((0, 0, -1995)))
    with pytest.raises(ValueError, match=r"below the ground, whose lowest point is at z = -2005\.9"):
        sim.step({"tool": Pose((0, 0, -2110))})


def test_a_hole_is_a_wall_to_a_pile():
    sim = site(np.where(abs(X - 0.3) < 0.06, np.nan, 0))
    sim.pour((0.0, 0.0), 2.0)
    assert np.isnan(sim.heights()[abs(X - 0.3) < 0.06]).all()
    assert not change(sim)[X > 0.4].any()
    assert sim.ledger.ground == pytest.approx(2.0)


@pytest.mark.parametrize(
    ("shape", "waypoints"), [(SCOOP.shape, SCOOP.cycle()), (dozer_blade(), dozer_pass())]
)
def test_no_soil_drains_through_the_gaps_in_a_survey(shape, waypoints):
    holes = (np.random.default_rng(0).random(X.shape) < 0.01) | (np.hypot(X - 0.4, Y - 4.3) < 0.5)
    sim = site(np.where(holes, np.nan, 0))
    work(sim, shape, waypoints)
    assert sim.ledger.left == 0
    assert np.array_equal(np.isnan(sim.heights()), holes)


def test_what_is_dropped_far_inside_a_hole_has_left_and_a_pour_there_is_refused():
    sim = site(np.where(Y > 1.2, np.nan, 0))
    load = work(sim, SCOOP.shape, SCOOP.dig()).payload_volume
    sim.follow({"tool": path_through([SCOOP.dig()[-1], at(0, 4, 3, SCOOP.level), at(0, 4, 3, 1.3)], 0.05)})
    assert sim.ledger.left == pytest.approx(load)
    with pytest.raises(ValueError, match="over a hole"):
        sim.pour((0, 4), 1.0)


@pytest.mark.parametrize("window", [np.s_[100:130, 90:], np.s_[::7, ::-3], np.s_[5:5, :], np.s_[-9:999, :1]])
def test_a_window_is_that_part_of_the_heights(window):
    sim = site(np.where(X > 5, np.nan, 0.2 * Y))
    sim.pour((0.0, 0.0), 1.0)
    np.testing.assert_array_equal(sim.heights(window), sim.heights()[window])


def test_a_window_and_the_changes_of_a_vast_site_are_small():
    sim = Simulator(Terrain.flat((800, 800), 0.05), Soil())
    sim.pour((-300, 300), 20.0)
    revision = sim.revision
    sim.add_body("tool", SCOOP.shape, pose_of(at(0, 0, 0.5)))
    sim.step({"tool": pose_of(at(0.001, 0, 0.5))})
    tracemalloc.start()
    lowest = min(sim.heights(window).min() for window in sim.changes(since=revision))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert lowest == pytest.approx(-0.3, abs=QUANTUM)
    assert len(sim.changes(since=revision)) <= 6
    assert peak < 100_000


def test_a_revision_of_another_simulator_is_refused():
    with pytest.raises(ValueError, match="revision of this simulator"):
        Simulator(FLAT, Soil()).changes(since=5)


def test_a_survey_is_the_ground_now():
    sim = site(np.where(X > 5, np.nan, 0.2 * Y + 300), center=(0, 0))
    sim.pour((0.0, 0.0), 1.0)
    np.testing.assert_array_equal(sim.survey().heights(), sim.heights())
    assert sim.survey().bounds == sim.terrain.bounds
