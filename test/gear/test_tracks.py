"""How a track bears, pulls and holds."""

import math

import numpy as np
import pytest
from cutting import LOAM, SAND
from rigs import DRY_SAND, GRENVILLE_LOAM, Rig
from worksite import at, dozer_blade, pose_of, turned

from soilsim_core import Pose, Simulator, Terrain, Track

TRACK, LOAD = Track(3.4, 0.6, 0.9), 100_000
SOILS = pytest.mark.parametrize("soil", [DRY_SAND, GRENVILLE_LOAM], ids=["sand", "loam"])


def standing(soil, heading=0.0):
    rig = Rig(TRACK, soil, heading=heading)
    for _ in range(200):
        rig.step(LOAD)
    return rig


@SOILS
def test_it_sinks_as_bekkers_plate(soil):
    modulus = soil.sinkage.kc / TRACK.width + soil.sinkage.kphi
    sinkage = (LOAD / (TRACK.length * TRACK.width * modulus)) ** (1 / soil.sinkage.n)
    assert standing(soil).sinkage == pytest.approx(sinkage, rel=0.1)


@SOILS
@pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0), (0.1, 2.2)])
@pytest.mark.parametrize("slip", [0.003, 0.01, 0.05])
def test_it_pulls_as_janosis_track(soil, cell_size, heading, slip):
    run = Rig(TRACK, soil, cell_size, heading, 24).run(LOAD, slip, 8, 0.01)
    most = TRACK.length * TRACK.width * soil.cohesion + LOAD * math.tan(soil.friction_angle)
    shear = slip * TRACK.length / soil.shear_modulus
    thrust = most * (1 - (1 - math.exp(-shear)) / shear)
    assert (run.torque, run.pull) == pytest.approx((thrust, thrust), rel=0.1)


def test_grousers_add_grip():
    smooth = Track(3.4, 0.6, 0.9, grouser_height=0)
    pulls = [Rig(track, GRENVILLE_LOAM, size=24).run(LOAD, 0.1, 6, 0.01).pull for track in (smooth, TRACK)]
    assert pulls[1] > 1.05 * pulls[0]


@SOILS
@pytest.mark.parametrize("heading", [0, 1.0])
def test_it_resists_sideways_and_against_turning(soil, heading):
    rig = standing(soil, heading)
    start, most = rig.body.pose, LOAD * math.tan(soil.friction_angle)
    left, saved = np.cross((0, 0, 1), rig.ahead), rig.sim.copy()
    rig.sim.step({"gear": Pose(start.position + 0.03 * left, start.orientation)})
    assert 0.4 * most < -rig.body.force @ left < 1.5 * most
    rig.sim.restore(saved)
    rig.sim.step({"gear": pose_of(at(*start.position, 0, heading + 0.03))})
    assert 0.3 < -rig.body.torque[2] / (most * TRACK.length / 4) < 1.5


def test_a_step_runs_its_belt_once_and_the_work_counts_it():
    rig = standing(GRENVILLE_LOAM)
    track, before = rig.body, rig.body.work
    track.belt += 0.002
    track.belt += 0.002
    assert track.belt == pytest.approx(0.004)
    assert track.belt_force == pytest.approx(0, abs=100)
    rig.sim.step({"gear": track.pose})
    assert track.belt == 0
    assert track.belt_force == pytest.approx(track.force[0], rel=0.02)
    assert track.work - before == pytest.approx(track.belt_force * 0.004 / 2, rel=0.1)


@pytest.mark.parametrize("heading", [0, 0.5, math.pi / 2, 3])
def test_it_bears_on_a_slope_as_on_level_ground(heading):
    grid, pitch = Terrain.flat((14, 14), 0.05), math.radians(15)
    uphill = np.add.outer(grid.x * math.cos(heading), grid.y * math.sin(heading))
    forces = []
    for angle in 0, pitch:
        sim = Simulator(Terrain.from_heights(math.tan(angle) * uphill, 0.05), GRENVILLE_LOAM)
        way = [at(s * math.cos(angle), 0, s * math.sin(angle) - 0.01, -angle) for s in (-3, 2)]
        start, end = map(pose_of, turned(way, heading))
        track = sim.add_body("track", TRACK, start)
        track.belt = 5.05
        sim.step({"track": end})
        forces.append(np.linalg.norm(track.force))
    assert forces[1] == pytest.approx(forces[0], rel=0.1)


def test_a_windrow_bears_it_and_is_packed():
    sim = Simulator(Terrain.flat((14, 6), 0.05), LOAM)
    for y in np.arange(-1.5, 1.5, 0.05):
        sim.pour((0, y), 0.005)
    track = sim.add_body("track", TRACK, Pose((-4, 0, 0.1)))
    track.belt = 3.5
    sim.step({"track": Pose((-0.5, 0, 0.1))})
    assert track.force[2] > 20_000
    assert track.torque[1] < 0
    window = sim.terrain.window((-0.1, -0.2, 0.1, 0.2))
    assert sim.heights(window) == pytest.approx(0.1, abs=0.02)
    assert sim.compaction(window).min() > 0.9
    sim.check()


def test_soil_that_is_poured_on_it_does_not_throw_it_up_and_ground_that_is_dug_away_lets_it_down():
    rig = standing(SAND)
    rig.sim.pour((rig.x, 0), 0.5)
    assert rig.body.force[2] == pytest.approx(LOAD, rel=0.3)
    blade = rig.sim.add_body("blade", dozer_blade(2.0), pose_of(at(rig.x + 1, -2, -0.2, 0, math.pi / 2)))
    rig.sim.step({"blade": pose_of(at(rig.x + 1, 3, -0.2, 0, math.pi / 2))})
    assert blade.work > 0
    assert rig.body.force[2] < 0.7 * LOAD


def test_it_runs_on_the_floor_that_its_blade_cuts_however_long_the_step():
    sim = Simulator(Terrain.flat((24, 8), 0.05), LOAM)
    track = sim.add_body("track", TRACK, Pose((-8, 0, -0.11)))
    sim.add_body("blade", dozer_blade(), Pose((-5, 0, -0.1)))
    track.belt = 8
    sim.step({"track": Pose((0, 0, -0.11)), "blade": Pose((3, 0, -0.1))})
    sim.check()
    assert track.force[2] == pytest.approx(5.88e6 * 0.01**1.01 * 3.4 * 0.6, rel=0.2)


@pytest.mark.parametrize("roll", [-0.5, -0.1, 0.01, 0.1, 0.5])
def test_its_flank_resists_however_it_is_rolled(roll):
    sim, turn = Simulator(Terrain.flat((8, 8), 0.05), LOAM), (math.sin(roll / 2), 0, 0, math.cos(roll / 2))
    track = sim.add_body("track", TRACK, Pose((0, 0, -0.2), turn))
    sim.step({"track": Pose((0, 1, -0.2), turn)})
    assert -track.force[1] > 2 * LOAM.cohesion * TRACK.length * 0.2
