"""Noisy TF must dig as clean TF does, and clean TF must pass as it is."""

import math

import numpy as np
import pytest
from recordings import DEEP, Player, drag, link, merged, noisy, stamp, still, switch, tool
from samples import DIG, SECOND, VALUES, yawed
from worksite import at, backhoe_dig, dozer_pass, path_through, row_of, turned

from soilsim_ros.demo import job, machine
from soilsim_ros.session.health import Health
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import TransformTree

LOAM = VALUES | {"soil.preset": "loam"}
BLADE = LOAM | {"scoop.shape": "blade", "scoop.teeth": [0, 0, 0], "scoop.width": 3.0}
BLADE |= {"scoop.joint": [-0.3, 0.0, 0.4], "scoop.base": [-0.25, 0.0, 1.2]}


def filtered(recording):
    """The poses of a recording of one link, as they were sent and as they are used."""
    tree, sent, used = TransformTree(max_noise=0.05), [], []
    for _, [(parent, child, when, pose)] in recording:
        tree.add(parent, child, when, pose)
        sent.append(pose.checked())
        used.append(tree.lookup(parent, child, when))
    return sent, used


def along(waypoints, rate, speed=0.6, wait=3):
    """With a second's wait before it."""
    rows = path_through(waypoints, speed / rate).tolist()

    def pose_at(time):
        return Transform(*rows[min(max(round((time - 1) * rate), 0), len(rows) - 1)])

    return tool(pose_at, 0, 1 + len(rows) // rate + wait, rate=rate)


def assert_digs_alike(values, clean, rough):
    ideal, real = (Player(values).play(recording).simulator for recording in (clean, rough))
    assert np.abs(real.heights() - ideal.heights()).sum() < 0.1 * np.abs(ideal.heights()).sum()
    assert real.bodies["scoop"].work == pytest.approx(ideal.bodies["scoop"].work, rel=0.2)


# With the last three, the noise happens to look as if the bucket turned about some other point.
@pytest.mark.parametrize(("rate", "seed"), [(20, 0), (50, 0), (200, 0), (20, 5), (50, 1), (100, 10)])
def test_a_noisy_zx200_digs_as_a_clean_one(shared, rate, seed):
    pytest.importorskip("collada")
    values = {key: value for key, value in LOAM.items() if not key.startswith("scoop.")}
    values |= {"scoop.file": str(shared / "data/machines/zx200/zx200.urdf"), "scoop.link": "link6"}
    clean = along(backhoe_dig(), rate)
    assert_digs_alike(values | {"scoop.frame": "bucket_link"}, clean, noisy(clean, seed=seed))


@pytest.mark.parametrize(("rate", "most"), [(20, 0.0045), (50, 0.003), (100, 0.0022)])
def test_a_bucket_that_curls_is_not_pushed_aside(rate, most):
    """`most` is about the noise that the low-pass alone would leave."""
    clean = along(backhoe_dig(), rate, wait=0)
    aside = [pose.y for seed in range(10) for pose in filtered(noisy(clean, seed=seed))[1][2 * rate :]]
    assert np.sqrt(np.mean(np.square(aside))) < most


def test_a_noisy_blade_grades_as_a_clean_one():
    clean = along(turned(dozer_pass(), 0.4), 100, wait=20)
    assert_digs_alike(BLADE, clean, noisy(clean, 0.015))


def test_a_clean_arm_on_a_noisy_base_digs_as_on_a_clean_one():
    postures = [job.START] * 50 + [posture for name, posture in job.postures() if name.startswith("pass 1")]
    base = link("map", "base_link", lambda _: yawed(0.3, -4.4, -1.8), 0, len(postures) / 50)
    arm = [
        (
            stamp(tick / 50),
            [(*frames, stamp(tick / 50), pose) for *frames, pose in machine.joint_transforms(each)],
        )
        for tick, each in enumerate(postures)
    ]
    assert_digs_alike(LOAM, merged(base, arm), merged(noisy(base), arm))


@pytest.mark.parametrize(("rate", "size"), [(10, 0.01), (50, 0.01), (100, 0.001)])
def test_a_loaded_bucket_that_stands_in_the_ground_moves_nothing_more(rate, size):
    recording = noisy(tool(lambda time: DIG[min(round(time * 10), 40)], 0, 120, rate=rate), size)
    player = Player(LOAM).play(recording[: 10 * rate])
    before = player.simulator.copy()
    assert before.ledger.carried > 0.2
    assert player.play(recording[10 * rate :]).is_like(before)
    assert player.simulator.bodies["scoop"].work == before.bodies["scoop"].work
    assert player.record.stamp == stamp(120)


def curve(time):
    return Transform(
        *row_of(at(3 * math.sin(time), time, math.cos(2 * time), 0.5 * math.sin(3 * time), time))
    )


def in_straight_pieces(rate):
    return lambda time: curve(time * rate // 1 / rate).towards(
        curve((time * rate // 1 + 1) / rate), time * rate % 1
    )


JITTER = np.random.default_rng(0).uniform(0, 0.008, 2000).tolist()
CLEAN = {
    **{f"a curve at {rate} Hz": tool(curve, 0, 600 / rate, rate=rate) for rate in (1, 2, 5, 20, 1000)},
    **{
        f"straight pieces at {rate} Hz": tool(in_straight_pieces(rate), 0, 9, rate=60) for rate in (5, 25, 30)
    },
    "a slow value sent fast": tool(lambda time: curve(time // 0.1 * 0.1), 0, 9, rate=100),
    "uneven stamps": [
        tool(curve, tick / 100 + late, tick / 100 + late)[0] for tick, late in enumerate(JITTER)
    ],
    "late stamps": [
        (arrival, [(parent, child, when + round(late * SECOND), pose)])
        for late, (arrival, [(parent, child, when, pose)]) in zip(
            JITTER, tool(drag(), rate=100), strict=False
        )
    ],
    "a shake at 10 Hz": tool(lambda time: Transform(0.02 * math.sin(20 * math.pi * time + 0.3))),
    "quaternions of either sign": tool(lambda time: yawed(time + math.tau * round(50 * time))),
    "waypoints": tool(lambda time: DIG[round(time) * 20 % 100], 0, 100, rate=1),
    "a dig": tool(lambda time: DIG[round(time * 20)], rate=20),
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_poses_pass_unchanged_and_undelayed(name):
    sent, used = filtered(CLEAN[name])
    assert used == sent


def error_at(point, poses, truth):
    return max(math.dist(pose.apply(*point), truth.apply(*point)) for pose in poses)


@pytest.mark.parametrize(
    "recording",
    [
        pytest.param(noisy(tool(still(), 0, 300, rate=1)), id="at 1 Hz"),
        pytest.param(noisy(tool(still(), 0, 30), size=0, angle=0.002), id="of the angles alone"),
        pytest.param(
            tool(lambda time: yawed(0.0015 * (math.sin(1e4 * time**2) > 0)), 0, 30), id="of an encoder"
        ),
        pytest.param(
            [
                (arrival, [(parent, child, when + again * SECOND // 100, pose)])
                for arrival, [(parent, child, when, pose)] in noisy(tool(still(), 0, 30, rate=10))
                for again in range(10)
            ],
            id="of a slow sensor that is sent fast",
        ),
    ],
)
def test_other_noise_comes_to_rest_too(recording):
    _, used = filtered(recording)
    assert len(set(used[len(used) // 3 :])) == 1
    assert error_at((2, 0, 0), used[-1:], Transform()) < 0.02


def test_a_heading_that_wavers_about_a_machine_far_from_the_origin_is_steadied_there():
    place = 300.0, -400.0, 0.0
    machine_poses = noisy(tool(switch(20, still(), still(y=0.08)), 0, 40, rate=20))
    corrections = [
        (arrival, [(*head, Transform(*place) @ pose @ Transform(*place).inverse())])
        for arrival, [(*head, pose)] in machine_poses
    ]
    _, used = filtered(corrections)
    assert error_at(place, used[100:400], Transform()) < 0.015
    assert error_at(place, used[500:], Transform(y=0.08)) < 0.015
    assert len(set(used[500:])) == 1


@pytest.mark.parametrize("speed", [0.005, 0.1, 2.0])
def test_a_noisy_link_trails_its_motion_by_a_tenth_of_a_second_and_its_play(speed):
    _, used = filtered(noisy(tool(lambda time: Transform(speed * time), 0, 20)))
    errors = [pose.x - speed * (tick / 50 - 0.1) for tick, pose in enumerate(used)][50:]
    assert -0.03 < min(errors) < max(errors) < 0.01


@pytest.mark.parametrize("after", [drag(), still(-1.0, -3.0, DEEP)])
def test_poses_pass_unchanged_again_once_the_noise_ends(after):
    sent, used = filtered(noisy(tool(drag())) + tool(after, 4.02, 8))
    assert used[100:200] != sent[100:200]
    assert used[300:] == sent[300:]


@pytest.mark.parametrize("rate", [2, 50])
def test_a_jump_of_a_noisy_link_is_still_a_jump(rate):
    correction = noisy(link("map", "odom", switch(2, still(), still(y=6.0)), -9.5, 5, rate=rate))
    player = Player().play(merged(correction, link("odom", "bucket_link", drag())))
    assert player.record.jumps == 1
    assert not player.heights(-8.0, -1.0, 8.0, 1.0).any()


def test_max_noise_0_passes_any_pose():
    recording = noisy(tool(still(z=3.0)))
    player = Player(VALUES | {"max_noise": 0.0}).play(recording)
    assert player.simulator.bodies["scoop"].pose.position == recording[-1][1][0][3].position


def test_diagnostics_tell_the_noise_found():
    def told(base):
        player = Player().play(merged(base, link("odom", "bucket_link", still(z=3.0))))
        return Health(player.simulation, 0.0).reports(stamp(4), 1.0, {"scoop": None})[1].values["noise"]

    clean = link("map", "odom", still())
    assert told(clean) == "none"
    *frames, shift, _, _, angle, _, fate = told(noisy(clean)).split()
    assert (frames, fate) == (["map", "->", "odom:"], "filtered")
    assert (float(shift), float(angle)) == pytest.approx((10, 0.1), rel=0.3)
    assert told(noisy(clean, 0.08, 0.002)).endswith("over max_noise, so taken for motion")


@pytest.mark.parametrize("parent", ["map", "odom"], ids=["as a bag loops", "under a new parent"])
def test_the_noise_is_not_forgotten(parent):
    start = 0 if parent == "map" else 4.02
    again = noisy(link(parent, "bucket_link", still(), start, start + 2), seed=1)
    sent, used = filtered(noisy(tool(still())) + again)
    assert not set(sent[205:]) & set(used[205:])


def test_a_floor_keeps_its_level_and_pitch_as_it_is_dragged():
    _, used = filtered(noisy(tool(drag(), 0, 10)))
    assert len({(pose.z, pose.orientation) for pose in used[150:]}) == 1


@pytest.mark.parametrize("axis", [(1.0, 0.0, 0.0), (0.6, 0.0, -0.8), (2 / 3, 1 / 3, 2 / 3)])
def test_noise_is_measured_along_its_worst_axis_whichever_that_is(axis):
    found = []
    for direction in (axis, (0.0, 0.0, 1.0)):
        tree = TransformTree(max_noise=0.05)
        for tick, (shift, turn) in enumerate(np.random.default_rng(0).normal(0, 0.01, (500, 2))):
            pose = Transform(*np.multiply(shift, direction), *np.multiply(turn / 20, direction), 1.0)
            tree.add("map", "odom", tick * SECOND // 50, pose)
        (odometry,) = tree.chain("map", "odom").moving
        found.append((odometry.noise.shift, odometry.noise.angle))
    assert found[0] == pytest.approx(found[1], rel=1e-9)
    assert found[0] == pytest.approx((0.01, 0.001), rel=0.2)
