"""Any window of the ground reads as that part of the whole."""

from random import Random

import numpy as np
import pytest

from soilsim_core import Simulator, Soil, Terrain

CELL = 0.05
SHAPE = (100, 141)


def hills_with_holes(order):
    i, j = np.indices(SHAPE)
    heights = np.where((7 * i + j) % 97 == 0, np.nan, 100 + 0.1 * np.sin(i / 9) + 0.002 * j)
    return Terrain.from_heights(np.array(heights, order=order), CELL)


def any_slice(random, length):
    ends = [random.choice([None, random.randrange(-length - 5, length + 5)]) for _ in range(2)]
    return slice(*ends, random.choice([None, 1, 2, 3, 31, 32, 33, 70, 2**40, -1, -2, -32, -45]))


@pytest.mark.parametrize(
    "terrain", [Terrain.flat(np.multiply(SHAPE, CELL), CELL), hills_with_holes("C"), hills_with_holes("F")]
)
def test_a_window_with_any_steps_across_worked_and_untouched_tiles(terrain):
    sim, random = Simulator(terrain, Soil()), Random(0)
    sim.pour((0.7, -0.3), 0.1)
    sim.pour((-2.0, 3.0), 0.03)
    surveyed, whole = terrain.heights(), sim.heights()
    assert np.array_equal(np.isnan(whole), np.isnan(surveyed))
    assert np.nansum(whole - surveyed) * CELL**2 == pytest.approx(sim.ledger.ground)
    for _ in range(500):
        window = any_slice(random, SHAPE[0]), any_slice(random, SHAPE[1])
        assert np.array_equal(sim.heights(window), whole[window], equal_nan=True)
        assert np.array_equal(terrain.heights(window), surveyed[window], equal_nan=True)
