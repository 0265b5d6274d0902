"""What cuts the ground and what does not, with no ROS."""

import math

import pytest
from recordings import (
    DEEP,
    JUMPS,
    LATER,
    MOTIONS,
    TWO_BODIES,
    Player,
    drag,
    link,
    localised,
    merged,
    stamp,
    still,
    switch,
    then,
    tool,
)
from samples import DIG, SECOND, VALUES, yawed

from soilsim_ros.tf.links import KEPT_SAMPLES
from soilsim_ros.tf.transform import Transform

BETWEEN_THE_DRAGS = (-8.0, -1.0, 8.0, 1.0)


@pytest.mark.parametrize("name", MOTIONS)
def test_a_motion_is_cut_whole(name):
    player = Player().play(MOTIONS[name])
    player.simulation.finish()
    assert player.record.jumps == 0
    assert player.record.followed >= 3.9 * SECOND
    assert player.heights(-4.9, -3.1, -1.5, -2.9).max() < 0
    assert not player.heights(-8.0, -1.0, 8.0, 6.0).any()


@pytest.mark.parametrize("name", JUMPS)
def test_a_jump_cuts_nothing_and_digging_goes_on(name):
    recording, cause = JUMPS[name]
    player = Player().play(recording)
    assert player.record.jumps == 1
    (warning,) = player.warnings
    assert cause in warning
    assert not player.heights(*BETWEEN_THE_DRAGS).any()
    assert player.heights(-4.9, -3.1, -4.5, -2.9).max() < 0
    assert player.heights(-1.9, 2.9, -1.5, 3.1).max() < 0
    player.simulator.check()


@pytest.mark.parametrize("place", [(-5.0, -3.0, 3.0), (1e9, 1e9, 3.0), (-5.0, -3.0, 0.3)])
def test_a_load_goes_along(place):
    player = Player().play(tool(lambda time: DIG[round(time * 20)], rate=20))
    load = player.simulator.ledger.carried
    x, y, z = place
    player.play(tool(lambda _: DIG[-1]._replace(x=x, y=y, z=z), 4.05, 4.1))
    assert player.record.jumps == 1
    assert player.simulator.ledger.carried >= load > 0.4
    assert not player.heights(-8.0, -1.0, 8.0, 0.0).any()
    player.simulator.check()


@pytest.mark.parametrize(("angle", "jumps"), [(0.2, 0), (0.4, 1), (math.pi, 1)])
def test_a_turn_on_the_spot_is_as_fast_as_the_furthest_point(angle, jumps):
    recording = tool(switch(1, still(z=DEEP), lambda _: yawed(angle, z=DEEP)))
    assert Player().play(recording).record.jumps == jumps


@pytest.mark.parametrize(
    ("speed", "max_speed", "is_jump"), [(14, 15, False), (20, 15, True), (20, 25, False)]
)
def test_max_speed_holds_however_short_the_steps(speed, max_speed, is_jump):
    recording = tool(lambda time: Transform(speed * time - 7, 0.0, DEEP), 0, 0.7, rate=1000)
    player = Player(VALUES | {"max_speed": max_speed}).play(recording)
    assert (player.record.jumps > 650) if is_jump else (player.record.jumps == 0)


def test_max_gap_can_allow_a_longer_silence():
    player = Player(VALUES | {"max_gap": 3.0}).play(tool(drag(), 0, 1) + tool(drag(), 3.5, 4))
    assert (player.record.jumps, player.record.followed) == (0, 4 * SECOND)


def test_a_body_that_stood_through_a_silence_does_not_jump():
    recording = tool(still(-1.0, -3.0, DEEP), 0, 1) + tool(drag(), 4, 6)
    assert Player().play(recording).record.jumps == 0


@pytest.mark.parametrize("rate", [1, 3, 10])
@pytest.mark.parametrize(("distance", "jumps"), [(0.1, 0), (0.3, 1), (1.0, 1)])
def test_only_a_small_correction_passes_for_motion(rate, distance, jumps):
    assert Player().play(localised(switch(2, still(), still(y=distance)), rate)).record.jumps == jumps


def test_a_high_max_speed_makes_any_correction_a_motion():
    assert Player(VALUES | {"max_speed": 1e6}).play(JUMPS["of a link at 1 Hz"][0]).record.jumps == 0


def test_a_slow_link_that_strays_for_two_samples_cuts_no_way_there_or_back():
    player = Player().play(localised(lambda time: Transform(y=6.0 * (time in (2, 3))), 1))
    assert player.record.jumps == 2
    assert not player.heights(*BETWEEN_THE_DRAGS).any()


def test_a_correction_of_heading_far_from_the_origin_does_not_swing_the_tool_aside():
    def correction(time):
        return Transform(0.0, -3.0) @ yawed(0.1 * (time >= 2)) @ Transform(y=-2000.0)

    odometry = link("odom", "bucket_link", still(0.0, 2000.0, DEEP))
    player = Player().play(merged(link("map", "odom", correction, 0, 5, rate=1), odometry))
    assert "far from its origin" in player.record.last_jump
    assert not player.heights(*BETWEEN_THE_DRAGS).any()


def test_a_static_link_with_a_new_value_is_a_jump_and_with_the_same_is_nothing():
    player = Player()
    for start, y in [(0, 0.0), (1, 0.0), (2, 6.0), (3, 6.0)]:
        player.send_static("map", "odom", Transform(y=y))
        player.play(link("odom", "bucket_link", drag(), start, start + 1), LATER)
    assert player.record.jumps == 1
    assert not player.heights(*BETWEEN_THE_DRAGS).any()


def test_a_static_body_jumps_and_does_not_repeat_the_past_of_an_arm_that_picks_it_up():
    player = Player()
    for x in (-5.0, 5.0):
        player.send_static("map", "bucket_link", Transform(x, 3.0, DEEP))
    assert not player.heights(-2.0, -6.0, 3.0, 6.0).any()
    player.play(link("map", "arm", drag()), LATER)
    player.send_static("arm", "bucket_link", Transform())
    assert (player.record.stamp, player.record.jumps) == (stamp(4), 2)
    assert not player.heights(-8.0, -6.0, -2.5, 0.0).any()


def test_a_body_is_not_swept_onward_from_a_pose_that_was_refused():
    player = Player(VALUES | {"max_speed": 1e9})
    player.play(tool(switch(1, drag(), switch(1.03, still(z=-500.0), drag(3.0)))))
    assert player.simulation.tf.dropped_poses == 2
    assert not player.heights(*BETWEEN_THE_DRAGS).any()


def test_one_stamp_from_the_far_future_does_not_stop_the_work():
    player = Player().play(merged(tool(drag()), tool(still(3.0, 3.0, DEEP), 1e6, 1e6, delay=1.01 - 1e6)))
    assert player.record.stamp == stamp(4)
    assert not player.heights(-8.0, -1.0, 8.0, 6.0).any()


def test_a_rewind_of_one_machine_leaves_another_alone():
    other = link("map", "other_link", drag(3.0), 0, 6)
    player = Player(TWO_BODIES).play(merged(other, then(tool(drag(), 0, 3), tool(drag(), 0, 3))))
    assert [record.jumps for record in player.simulation.stepper.records.values()] == [0, 1]
    assert player.simulation.stepper.records["other"].followed == 6 * SECOND


def test_a_backlog_too_long_to_keep_is_skipped_and_reported():
    player = Player().play(tool(drag(), 0, 0.5))
    slowly = tool(lambda time: Transform(-4.5, time / 10 - 3, DEEP), 2, 62, rate=2 * KEPT_SAMPLES // 60)
    player.play(tool(still(-4.5, -3.0, DEEP), 0.5, 2) + slowly, now=stamp(0.5))
    player.simulation.advance(LATER)
    assert "history overflowed" in player.record.last_jump
    assert player.record.skipped + player.record.followed == 62 * SECOND
    assert not player.heights(-8.0, -1.2, 8.0, -1.1).any()
