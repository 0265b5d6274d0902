"""A stream of one kind of warning must neither flood the log nor hide another kind."""

from recordings import link, still, tool
from samples import VALUES

from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import RecurringWarning
from soilsim_ros.node.warning_throttle import MOST_KINDS, WarningThrottle
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform


def test_a_stream_of_dropped_poses_is_logged_once_and_does_not_hide_a_jump():
    logged = []
    simulation = Simulation(read_settings(VALUES), WarningThrottle(logged.append).warn)
    broken = link("map", "mast", lambda _: Transform(x=float("nan")), 0, 1)
    for arrival, samples in [*broken, *tool(still(z=3.0), 1, 2), *tool(still(z=4.0), 5, 6)]:
        simulation.tf.receive(samples, arrival, static=False)
        simulation.advance(arrival)
    assert simulation.tf.dropped_poses == len(broken) > MOST_KINDS
    dropped, jumped = logged
    assert dropped.startswith("dropped a pose of 'map' -> 'mast'")
    assert jumped.startswith("scoop jumped 1.00 m")


def test_a_period_logs_a_bounded_number_of_kinds_and_the_next_starts_afresh():
    logged = []
    throttle = WarningThrottle(logged.append)
    for period in (1, 2):
        for number in range(3 * MOST_KINDS):
            throttle.warn(RecurringWarning(f"kind {number}", "text"))
        assert len(logged) == period * MOST_KINDS
        throttle.start_period()
