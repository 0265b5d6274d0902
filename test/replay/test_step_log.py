"""The table of several bodies, which are not all read after each step."""

import io
import math

import numpy as np
import pytest
from recordings import TWO_BODIES, Player, crossing, link, merged, then
from samples import SECOND, VALUES, bucket

from soilsim_ros.replay.readings import Reading, Stopwatch
from soilsim_ros.replay.step_log import StepLog
from soilsim_ros.replay.table import Table
from soilsim_ros.tf.transform import Transform


def logged(player, recording, rate):
    simulation, file = player.simulation, io.StringIO()
    log = StepLog(simulation.site, simulation.stepper, Table(file, simulation.bodies, rate))
    player.play(recording).simulation.finish()
    log.finish()
    return np.genfromtxt(file.getvalue().splitlines()[1:], delimiter=",")


@pytest.mark.parametrize("rate", [math.inf, 7.0, 0.5])
def test_a_row_shows_every_body_as_it_was_after_the_last_step_of_its_period(rate):
    player, stopwatch, expected = Player(TWO_BODIES | {"soil.preset": "loam"}), Stopwatch(), {}

    def read_all(waypoints):
        stopwatch.follow(waypoints)
        bodies, absent = player.simulator.bodies, [math.nan] * len(Reading._fields)
        readings = [Reading.of(bodies[name]) if name in bodies else absent for name in ("scoop", "other")]
        period = -(-stopwatch.elapsed // max(round(SECOND / rate), 1))
        expected[period] = [stopwatch.elapsed / SECOND, *np.ravel(readings)]

    player.simulation.stepper.observe(read_all)
    rows = logged(player, then(crossing(), crossing((0.2, 0.0, 0.1))), rate)
    assert len(rows) > 5
    assert np.allclose(np.delete(rows, 1, axis=1), list(expected.values()), rtol=1e-8, atol=0, equal_nan=True)


def test_the_readings_of_many_bodies_grow_with_their_number_and_not_with_its_square(monkeypatch):
    names, readings, read = [f"tool_{number}" for number in range(20)], [], Reading.of
    values = {key: value for key, value in VALUES.items() if not key.startswith("scoop.")} | {"bodies": names}
    for name in names:
        values |= bucket(name, name)
    recording = merged(
        *(
            link("map", name, lambda time, x=10.0 * number: Transform(x, time, 3.0), 1e-4 * number, 1)
            for number, name in enumerate(names)
        )
    )
    monkeypatch.setattr(Reading, "of", lambda body: readings.append(body) or read(body))
    assert len(logged(Player(values), recording, 10.0)) == 12
    assert len(recording) <= len(readings) < 1.5 * len(recording)
