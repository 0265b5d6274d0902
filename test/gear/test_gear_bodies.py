"""Wheels and tracks as bodies: their arguments, stiffness and saves, and what no motion may break."""

import math

import numpy as np
import pytest
from cutting import LOAM
from random_work import act, fingerprint, random_pose, random_site, relayed
from rigs import DRY_SAND, Rig
from scipy.spatial.transform import Rotation
from worksite import at, path_through, pose_of

from soilsim_core import Bekker, Pose, Simulator, Soil, Terrain, Track, TrackBody, Wheel

WHEEL, TRACK = Wheel(0.5, 0.4, 0.02), Track(2.0, 0.5, 0.6)
SHAPES = pytest.mark.parametrize(("shape", "z"), [(WHEEL, 0.5), (TRACK, 0)], ids=["wheel", "track"])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Wheel(0, 0.4), "radius"),
        (lambda: Wheel(0.5, math.nan), "width"),
        (lambda: Wheel(0.5, 0.4, 0.6), "lug_height"),
        (lambda: Track(-1, 0.6, 0.9), "length"),
        (lambda: Track(3400, 600, 900), "length"),
        (lambda: Bekker(0, 990, 1.5e6), "n must"),
        (lambda: Bekker(1.1, 990, 0), "kphi"),
        (lambda: Soil(shear_modulus=0), "shear_modulus"),
    ],
)
def test_a_bad_value_is_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_bad_belt_or_sinkage_is_refused():
    track = Rig(TRACK, LOAM).body
    for belt in math.inf, math.nan, 1001:
        with pytest.raises(ValueError, match="belt"):
            track.belt = belt
    assert track.belt == 0
    with pytest.raises(TypeError, match="sinkage"):
        Soil(sinkage=(1.1, 990, 1.5e6))


@SHAPES
def test_a_jump_in_and_out_leaves_no_print_and_a_step_does(shape, z):
    sim = Simulator(Terrain.flat((6, 4), 0.05), LOAM)
    body = sim.add_body("gear", shape, Pose((0, 0, z - 0.02)))
    assert body.force[2] > 1000
    sim.teleport({"gear": Pose((0, 0, z + 1))})
    assert not body.force.any()
    assert not sim.heights().any()
    for height in -0.02, 1:
        sim.step({"gear": Pose((0, 0, z + height))})
    assert sim.heights().min() == pytest.approx(-0.02, abs=0.001)
    assert (sim.heights().max(), body.payload_volume) == (0, 0)


@SHAPES
def test_the_pose_rate_matters_little(shape, z):
    results = []
    for spacing in 0.001, 0.02, 1:
        way = [at(-2, 0, z - 0.04), at(1, 0, z - 0.04, 6.6 * (shape is WHEEL))]
        sim = Simulator(Terrain.flat((8, 4), 0.05), DRY_SAND)
        body = sim.add_body("gear", shape, pose_of(way[0]))
        rows = path_through(way, spacing)
        for row in rows[1:]:
            if shape is TRACK:
                body.belt = 3.1 / (len(rows) - 1)
            sim.follow({"gear": [row]})
        results.append([*body.force[::2], body.work])
    assert results[1:] == [pytest.approx(results[0], rel=0.05, abs=0.03 * results[0][1])] * 2


@SHAPES
def test_the_stiffness_of_gear_that_has_eased_off_agrees_with_finite_differences(shape, z):
    sim = Simulator(Terrain.flat((6, 4), 0.05), DRY_SAND)
    body = sim.add_body("gear", shape, Pose((0, 0, z)))
    for height in -0.03, -0.0298:
        sim.step({"gear": Pose((0, 0, z + height))})
    for axis in range(6):
        twin, move = sim.copy(), 1e-7 * np.eye(6)[axis]
        twin.step({"gear": Pose(body.pose.position + move[:3], Rotation.from_rotvec(move[3:]).as_quat())})
        after = twin.bodies["gear"]
        slope = (np.r_[body.force, body.torque] - np.r_[after.force, after.torque]) / 1e-7
        assert body.stiffness[axis, axis] == pytest.approx(slope[axis], rel=0.15)


@SHAPES
def test_a_path_far_beyond_the_site_is_quick_and_bears_nothing(shape, z):
    sim = Simulator(Terrain.flat((6, 4), 0.05), LOAM)
    body = sim.add_body("gear", shape, Pose((-1e11, 0, z - 0.02)))
    sim.step({"gear": Pose((1e11, 0, z - 0.02))})
    assert not body.force.any()
    assert sim.heights()[:, 40] == pytest.approx(-0.02, abs=0.002)
    sim.check()


def random_gear(random):
    if random.random() < 0.5:
        return Wheel(random.uniform(0.05, 0.7), random.uniform(0.03, 1), random.uniform(0, 0.03))
    return Track(random.uniform(0.2, 2), random.uniform(0.03, 0.7), random.uniform(0.1, 0.8))


def geared_site(random):
    sim = random_site(random)
    for name in "xy":
        sim.add_body(name, random_gear(random), random_pose(random))
    return sim


def act_and_drive(sim, random):
    for body in sim.bodies.values():
        if isinstance(body, TrackBody):
            body.belt += random.normal(0, 0.3)
    act(sim, random)


@pytest.mark.parametrize("seed", range(30))
def test_no_motion_loses_soil_or_gives_a_force_that_is_not_finite(seed):
    random = np.random.default_rng(seed)
    sim = geared_site(random)
    for _ in range(20):
        act_and_drive(sim, random)
        sim.check()
        for body in sim.bodies.values():
            assert np.isfinite([*body.force, *body.torque, body.work, *body.stiffness.ravel()]).all()


@pytest.mark.parametrize("seed", range(30, 42))
def test_work_goes_on_bit_for_bit_through_pickles_files_and_restores(seed, tmp_path):
    for original, relay in relayed(geared_site, act_and_drive, seed, tmp_path):
        assert fingerprint(relay) == fingerprint(original)
    assert [repr(relay.bodies[name].shape) for name in "xy"] == [
        repr(original.bodies[name].shape) for name in "xy"
    ]
