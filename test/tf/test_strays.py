"""A lone pose that jumps away and straight back must change nothing."""

import math

import pytest
from recordings import DEEP, LATER, Player, drag, link, localised, merged, noisy, stamp, still, switch, tool
from samples import VALUES, yawed

from soilsim_ros.session.health import Health
from soilsim_ros.tf.timeline import PATIENCE
from soilsim_ros.tf.transform import Transform

LOAM = VALUES | {"soil.preset": "loam"}


def straying(pose_at, offset, when=2.0):
    return lambda time: offset @ pose_at(time) if math.isclose(time, when) else pose_at(time)


def without(recording, child, when=2.0):
    return [message for message in recording if message[1][0][1:3] != (child, stamp(when))]


def assert_same(player, other):
    assert player.is_like(other.simulator)
    assert player.simulator.bodies["scoop"].work == other.simulator.bodies["scoop"].work > 0
    assert player.record == other.record
    assert player.record.jumps == 0


@pytest.mark.parametrize(
    ("rate", "offset"),
    [
        *((rate, Transform(z=-5.0)) for rate in (2, 10, 50, 1000)),
        (50, Transform(z=-0.25)),
        (10, Transform(z=-0.5)),
        (5, Transform(z=-1.0)),
        (50, Transform(z=-500.0)),
        (50, Transform(y=1e6)),
        (50, yawed(math.pi)),
    ],
)
def test_in_mid_dig_it_is_as_if_it_had_not_been_sent(rate, offset):
    player = Player(LOAM).play(tool(straying(drag(), offset), rate=rate))
    assert_same(player, Player(LOAM).play(without(tool(drag(), rate=rate), "bucket_link")))
    (warning,) = player.warnings
    assert "map -> bucket_link" in warning
    assert "straight back" in warning
    report = Health(player.simulation, 0.0).reports(stamp(4), 1.0, {"scoop": None})[1]
    assert report.values["stray poses"] == "1"


@pytest.mark.parametrize("rate", [1, 2, 10])
@pytest.mark.parametrize("offset", [Transform(y=6.0), Transform(z=-0.4)])
def test_so_is_one_of_a_slow_localisation_while_the_arm_digs_on(rate, offset):
    player = Player(LOAM).play(localised(straying(still(), offset), rate))
    assert_same(player, Player(LOAM).play(localised(still(), rate)))


def test_a_link_at_1_hz_is_not_left_silent():
    player = Player(LOAM).play(tool(straying(drag(), Transform(z=-5.0)), rate=1))
    assert_same(player, Player(LOAM).play(tool(drag(), rate=1)))


def test_among_noise_it_does_not_stir_a_bucket_that_stands():
    pose_at = straying(switch(2, drag(), still(-3.0, -3.0, DEEP)), Transform(z=-5.0), 8.0)
    recording = noisy(tool(pose_at, 0, 12))
    player = Player(LOAM).play(recording[:350])
    before = player.simulator.copy()
    assert player.play(recording[350:]).is_like(before)
    assert player.record.jumps == 0


def test_two_bodies_on_the_link_are_both_spared():
    values = LOAM | {"bodies": ["scoop", "twin"]}
    values |= {key.replace("scoop", "twin"): value for key, value in LOAM.items() if key.startswith("scoop.")}
    arms = link("base", "bucket_link", still()), link("base", "twin", still(y=3.0))
    base = link("map", "base", straying(drag(), Transform(z=-5.0)))
    players = [
        Player(values | {"twin.frame": "twin"}).play(merged(each, *arms))
        for each in (base, without(base, "base"))
    ]
    assert_same(*players)


def test_a_jump_that_no_pose_follows_is_made_once_the_clock_has_run_on_or_the_bag_ends():
    recording = tool(switch(4, still(z=3.0), still(5.0, z=3.0)))
    player = Player().play(recording)
    for now in [stamp(4)] * 20 + [stamp(4) + PATIENCE] * 20:
        player.simulation.advance(now)
    assert player.record.jumps == 0
    for _ in range(5):
        player.simulation.advance(LATER)
    assert player.record.jumps == 1

    player = Player().play(recording)
    player.simulation.finish()
    assert player.simulator.bodies["scoop"].pose.position == (5.0, 0.0, 3.0)


def test_a_body_that_jumps_and_stays_a_while_has_not_strayed():
    stay = tool(still(z=3.0), 0, 1) + tool(still(5.0, z=3.0), 1.02, 1.02) + tool(still(z=3.0), 3, 4)
    assert Player().play(stay).record.jumps == 2
