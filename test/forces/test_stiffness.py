"""`Body.stiffness` against finite differences of the force and the torque."""

import math
import pickle

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, draught, plate_in
from scipy.spatial.transform import Rotation
from shells import block
from worksite import Scoop, Worksite, at, dump_bed, path_through, pose_of

from soilsim_core import Pose, Soil

SCOOP = Scoop()
SOILS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])


def slope_along(sim, name, way, step=1e-7):
    """Of minus the wrench, on the side of a move and a turn."""
    twin, body = sim.copy(), sim.bodies[name]
    move, turn = np.split(step * np.asarray(way, float), 2)
    orientation = Rotation.from_rotvec(turn) * Rotation.from_quat(body.pose.orientation)
    twin.step({name: Pose(body.pose.position + move, orientation.as_quat())})
    after = twin.bodies[name]
    return (np.r_[body.force, body.torque] - np.r_[after.force, after.torque]) / step


def assert_agrees_both_ways(sim, name):
    stiffness = sim.bodies[name].stiffness
    assert np.abs(stiffness).max() > 0
    for sign in (1, -1):
        slopes = np.transpose([sign * slope_along(sim, name, sign * way) for way in np.eye(6)])
        assert stiffness == pytest.approx(slopes, abs=0.01 * np.abs(slopes).max())


def test_an_empty_body_in_the_air_has_none():
    assert np.array_equal(Worksite(SCOOP.shape, at(0, 0, 3)).tool.stiffness, np.zeros((6, 6)))


def test_a_load_in_the_air_makes_a_pendulum():
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=LOAM)
    site.move(SCOOP.dig())
    assert_agrees_both_ways(site.sim, "tool")
    assert not site.tool.stiffness[:3].any()


@SOILS
@pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0), (0.1, 0.5), (0.025, 2.0)])
@pytest.mark.parametrize("depth", [0.004, 0.03])
def test_a_block_that_has_eased_off_is_elastic(soil, cell_size, heading, depth):
    way = [at(0.3, 0.1, z, 0, heading) for z in (0.1, -depth, 0.0001 - depth)]
    site = Worksite(block(1.0, 0.7), way[0], cell_size, soil=soil)
    site.move(way)
    assert_agrees_both_ways(site.sim, "tool")


def test_a_bed_is_held_by_a_block_that_presses_its_load():
    site = Worksite(block(0.5, 0.5), at(1.8, 0, 4), soil=SAND)
    site.sim.add_body("bed", dump_bed(), pose_of(at(0, 0, 1)))
    site.sim.teleport({"tool": pose_of(at(1.8, 4, 4))})
    site.sim.pour((1.8, 0), 2.0)
    site.move([at(1.8, 4, 4), at(1.8, 0, 4), at(1.8, 0, 1.6), at(1.8, 0, 1.6001)])
    for name, body in site.sim.bodies.items():
        slope = slope_along(site.sim, name, (0, 0, 1, 0, 0, 0))
        assert slope[2] > 1e6
        assert body.stiffness[:, 2] == pytest.approx(slope, abs=0.02 * np.abs(slope).max())


@SOILS
def test_it_is_soft_while_the_soil_yields_and_stiff_once_the_body_stands(soil):
    site = Worksite(block(1.0, 1.0), at(0, 0, 0.1), soil=soil)
    site.move([at(0, 0, 0.1), at(0, 0, -0.004)], 0.001)
    down = -slope_along(site.sim, "tool", (0, 0, -1, 0, 0, 0))[2]
    assert site.tool.stiffness[2, 2] == pytest.approx(down, rel=0.01)
    site.sim.step({"tool": site.tool.pose})
    up = slope_along(site.sim, "tool", (0, 0, 1, 0, 0, 0))[2]
    assert up > 10 * down
    assert site.tool.stiffness[2, 2] == pytest.approx(up, rel=0.01)


@SOILS
@pytest.mark.parametrize("rake", [math.pi / 2, 0.8])
def test_a_cut_is_stiff_until_it_fails_and_when_it_backs_off(soil, rake):
    site, ahead = plate_in(soil, rake=rake, heading=0.4), np.array([math.cos(0.4), math.sin(0.4), 0, 0, 0, 0])
    full = draught(plate_in(soil, rake=rake, heading=0.4), 0.02)[-1] / 0.01
    for distance, least, most in (0.004, 0.8, 1.3), (0.003, 0.5, 1.3), (0.013, -0.02, 0.02), (-0.003, 0.5, 2):
        draught(site, distance)
        way = math.copysign(1, distance) * ahead
        assert site.tool.stiffness @ way == pytest.approx(slope_along(site.sim, "tool", way), abs=0.05 * full)
        assert least < ahead @ site.tool.stiffness @ ahead / full < most


def test_reading_it_changes_nothing_and_a_pickle_keeps_it():
    read, unread = (Worksite(SCOOP.shape, SCOOP.dig()[0], soil=LOAM) for _ in range(2))
    for number, row in enumerate(path_through(SCOOP.dig(), 0.02)):
        for site in read, unread:
            site.sim.step({"tool": Pose(row[:3], row[3:])})
        stiffness = read.tool.stiffness
        assert np.isfinite(stiffness).all()
        if number % 20 == 0:
            assert np.array_equal(pickle.loads(pickle.dumps(read.sim)).bodies["tool"].stiffness, stiffness)
    assert read.tool.work == unread.tool.work


@SOILS
@pytest.mark.parametrize("seed", range(5))
def test_it_tells_how_the_force_goes_on_after_any_straight_move(soil, seed):
    site, way = plate_in(soil, rake=1.0), np.random.default_rng(seed).normal(size=3)
    way /= np.linalg.norm(way)
    draught(site, 0.52)
    for _ in range(2):
        site.sim.step({"tool": Pose(site.tool.pose.position + 0.003 * way)})
    slope = slope_along(site.sim, "tool", (*way, 0, 0, 0))
    assert site.tool.stiffness[:, :3] @ way == pytest.approx(slope, abs=0.05 * np.abs(slope).max() + 100)


@pytest.mark.parametrize("name", ["sand", "loam", "clay", "rock"])
@pytest.mark.parametrize(("height", "mass"), [(0, 1000), (0.1, 1000), (0.05, 100), (0, 10_000)])
def test_it_lets_a_block_come_to_rest_in_steps_of_10_ms(name, height, mass):
    site = Worksite(block(1.0, 1.0), at(0, 0, height), soil=Soil.preset(name))
    z, speed, period = height, 0.0, 0.01
    for _ in range(200):
        site.sim.step({"tool": site.tool.pose})
        stiffness = max(site.tool.stiffness[2, 2], 0)
        speed = (mass * speed + period * (site.tool.force[2] - mass * 9.81)) / (mass + period**2 * stiffness)
        z += speed * period
        site.sim.step({"tool": Pose((0, 0, z))})
    assert -0.015 < z < 0
    assert site.tool.force[2] == pytest.approx(mass * 9.81, rel=0.01)
