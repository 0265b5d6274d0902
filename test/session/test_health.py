import pytest
from recordings import JUMPS, MOTIONS, TWO_BODIES, Player, link, stamp, still, tool
from samples import SECOND

from soilsim_ros.session.health import Health, Level, tf_obstacle
from soilsim_ros.tf.transform import Transform


@pytest.mark.parametrize(
    ("time", "expected"),
    [(-5, "map -> bucket_link is ahead of the clock"), (5, "map -> bucket_link has stopped")],
)
def test_it_says_why_a_body_stands_still(time, expected):
    simulation = Player(TWO_BODIES).play(tool(still(z=3.0), 0, 0)).simulation
    assert tf_obstacle(simulation, "scoop", stamp(0)) is None
    assert tf_obstacle(simulation, "scoop", stamp(time)).startswith(expected)
    missing = "TF does not connect 'other_link' to 'map' (frames: bucket_link, map)"
    assert tf_obstacle(simulation, "other", stamp(time)) == missing


def test_a_link_that_is_never_stamped_is_not_blamed_on_the_clock():
    simulation = Player().play([(0, [("map", "bucket_link", 0, Transform(z=3.0))])] * 2).simulation
    assert tf_obstacle(simulation, "scoop", 0) is None  # where simulated time starts
    assert "is stamped 0: set header.stamp" in tf_obstacle(simulation, "scoop", 10 * SECOND)


def test_a_link_on_another_clock_than_its_chain_is_named():
    recording = link("map", "odom", still(), 900, 901) + link("odom", "bucket_link", still(z=3.0))
    simulation = Player().play(recording, stamp(4)).simulation
    assert tf_obstacle(simulation, "scoop", stamp(4)).startswith("map -> odom is ahead of the clock")


def test_reports_cover_the_time_since_the_last():
    player = Player()
    health = Health(player.simulation, wall_time=100.0)
    player.play(JUMPS["across a silence"][0])
    for seconds in (0.001, 0.003):
        health.count_step(seconds)
    soil, scoop = health.reports(stamp(4.25), 102.0, {"scoop": None})
    assert soil.level == Level.OK
    assert soil.values["real-time factor"] == "1.25"
    assert (soil.values["mean step time (ms)"], soil.values["longest step time (ms)"]) == ("2.000", "3.000")
    assert float(soil.values["carried (m3)"]) == pytest.approx(player.simulator.ledger.carried, abs=1e-6)
    assert (scoop.level, scoop.message) == (Level.WARN, scoop.values["last jump"])
    assert [scoop.values[key] for key in ("TF age (s)", "jumps", "skipped (s)")] == ["0.250", "1", "1.500"]

    soil, scoop = health.reports(stamp(4.25), 103.0, {"scoop": None})
    assert (soil.values["real-time factor"], scoop.level) == ("0.00", Level.OK)


def test_dropped_poses_are_a_warning_while_they_last():
    player = Player()
    health = Health(player.simulation, 0.0)
    player.play(MOTIONS["bad poses"])
    levels = [health.reports(stamp(4), time, {"scoop": None})[0].level for time in (1.0, 2.0)]
    assert levels == [Level.WARN, Level.OK]
