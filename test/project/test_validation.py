"""The validation page says what the simulator does. `validation/compare.py` renews its tables."""

import re

import makange
import numpy as np
import pytest
import rovers
from compare import DATA_SETS, PAGE, table_pattern

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared")]

NUMBER = re.compile(r"([-+]?\d[\d,]*\.?\d*)(%?)")


def figures(table):
    """Each with the room that rounding, and the last step of a fit, may take."""
    for text, percent in NUMBER.findall(table):
        last_digit = 10.0 ** -len(text.partition(".")[2]) if "." in text else 0.0
        yield float(text.replace(",", "")), 1.0 if percent else 1.01 * last_digit


@pytest.mark.parametrize("data_set", DATA_SETS)
def test_the_tables_hold(data_set):
    page = PAGE.read_text(encoding="utf-8")
    for name, table in DATA_SETS[data_set]().tables.items():
        claimed = [
            pytest.approx(x, rel=0.02, abs=room) for x, room in figures(table_pattern(name).search(page)[0])
        ]
        assert [x for x, _ in figures(table)] == claimed, (
            f"run validation/compare.py, and read what changed in {name}"
        )


def test_one_law_gives_the_blades_draught_within_8_percent_at_all_three_depths():
    law, horizontal, _ = makange.fit()
    assert law.power > 0.1  # harder layers are stronger
    assert horizontal == pytest.approx(makange.measured_cuts()["horizontal_N"], rel=0.08)


def test_dings_smooth_wheel_sinks_with_slip_and_is_near_its_records():
    slips, measured, simulated = rovers.sweep("ding2011_smooth")
    sinkage, pull, torque = np.abs(simulated - measured).mean(axis=0)
    assert list(slips) == [0, 0.1, 0.2, 0.3, 0.4, 0.6]
    assert (np.diff(simulated[:, 0]) > 0).all()
    assert simulated[-1, 0] > 1.5 * simulated[0, 0]
    assert sinkage < 8  # mm
    assert pull < 0.08
    assert torque < 0.06
