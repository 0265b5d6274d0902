"""The energy that a tool spends, which no trick may save."""

import math
from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, draught, plate_in, trace
from worksite import Scoop, Worksite, at, plate, turned

SCOOP = Scoop()
SOILS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])


@SOILS
def test_work_is_the_force_summed_along_the_way(soil):
    site = plate_in(soil, heading=0.3)
    way = trace(site, turned([at(0, 0, -0.2), at(2, 0, -0.2)], 0.3), 0.001)
    mean_forces = (way.forces[1:] + way.forces[:-1]) / 2
    assert site.tool.work == pytest.approx(-np.sum(mean_forces * np.diff(way.positions, axis=0)), rel=0.01)


def test_lifting_a_load_costs_its_weight_times_the_height():
    site = Worksite(SCOOP.shape, at(0, 0, 2, SCOOP.level), soil=LOAM)
    site.sim.pour((0.5, 0), 0.3)
    site.move([at(0, 0, 2, SCOOP.level), at(2, 1, 5, SCOOP.level)])
    assert site.tool.work == pytest.approx(3 * 9.81 * site.tool.payload_mass)


@SOILS
def test_the_work_of_a_dig_does_not_depend_on_the_pose_rate(soil):
    works = []
    for spacing in (0.002, 0.02, 10):
        site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=soil)
        site.move(SCOOP.dig(), spacing)
        works.append(site.tool.work)
    assert np.ptp(works) < 0.05 * works[0]


@pytest.mark.parametrize("seed", range(30))
def test_the_soil_does_no_net_work_over_a_closed_path(seed):
    """An upright plate carries nothing. It starts unstrained, so it has no stored energy to get back."""
    random = np.random.default_rng(seed)
    soil = replace((SAND, LOAM, CLAY)[seed % 3], tool_friction=random.uniform(0, 0.6))
    start = at(0, 0, -0.3, 0, random.uniform(0, 7))
    site = Worksite(plate(), start, soil=soil)
    size = 10 ** random.uniform(-3, -0.7)
    loop = [start, *(tuple(start + random.normal(0, size, 6) * (1, 1, 1, 0, 1, 0)) for _ in range(3)), start]
    for _ in range(10):
        site.move(loop, size / 5)
        assert site.tool.work >= 0


NUDGES = {
    "short": [(0.004, 0, 0)],
    "back and forth": [(0.009, 0, 0), (-0.005, 0, 0)],
    "right back": [(0.03, 0, 0), (-0.02, 0, 0)],
    "sawing": [(0.003, 0.01, 0), (0.003, -0.01, 0)],
    "hopping": [(0.003, 0, 0.008), (0.003, 0, -0.008)],
}


@SOILS
@pytest.mark.parametrize("rake", [math.pi / 2, math.pi / 4], ids=["upright", "raked"])
@pytest.mark.parametrize("nudges", NUDGES)
def test_nudges_cost_no_less_than_one_stroke(soil, rake, nudges):
    stroke, nudged = (plate_in(soil, rake=rake) for _ in range(2))
    moves = np.array(NUDGES[nudges])
    points = np.cumsum([(0, 0, -0.2), *np.tile(moves, (round(1 / moves[:, 0].sum()), 1))], axis=0)
    nudged.move([at(*point) for point in points])
    draught(stroke, points[-1, 0], 10)
    assert nudged.tool.work >= 0.999 * stroke.tool.work


@SOILS
def test_taps_cost_no_less_than_one_press(soil):
    pressed, tapped = (Worksite(SCOOP.shape, at(0, 0, 0.81), soil=soil) for _ in range(2))
    pressed.move([at(0, 0, 0.81), at(0, 0, 0.7)])
    tapped.move([at(0, 0, z + lift) for z in np.linspace(0.8, 0.7, 26) for lift in (0.03, 0)])
    assert tapped.tool.work >= 0.999 * pressed.tool.work
