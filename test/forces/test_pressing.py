"""Pressed soil yields for good: it thuds, hardens, and is not felt from above."""

import math

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, trace
from shells import block
from worksite import PLAIN_SOIL, Scoop, Worksite, at, pose_of

SOILS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY, PLAIN_SOIL], ids=["sand", "loam", "clay", "plain"])
PRESETS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])
GRIDS = pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0), (0.1, 0.5), (0.025, math.pi / 4)])


@SOILS
@GRIDS
@pytest.mark.parametrize(("side", "mass"), [(0.4, 100), (1.0, 1000), (2.0, 1000)])
def test_a_dropped_block_thuds(soil, cell_size, heading, side, mass):
    site = Worksite(block(side, side), at(0, 0, 0.001, 0, heading), cell_size, soil=soil)
    z, speed, period, heights = 0.001, -math.sqrt(2 * 9.81 * 0.1), 2e-5, []
    while speed < 0 or (z < 0.001 and len(heights) < 3000):
        speed += (site.tool.force[2] / mass - 9.81) * period
        z += speed * period
        site.sim.step({"tool": pose_of(at(0, 0, z, 0, heading))})
        heights.append(z)
    assert min(heights) < 0
    assert z + max(speed, 0) ** 2 / (2 * 9.81) < 0.01


@SOILS
@GRIDS
@pytest.mark.parametrize("depth", [0.004, 0.008, 0.05])
def test_a_pressed_floor_is_not_felt_from_3_mm_above(soil, cell_size, heading, depth):
    way = [at(0, 0, z, 0, heading) for z in (0.1, -depth, 0.003 - depth)]
    site = Worksite(block(0.6, 0.6), way[0], cell_size, soil=soil)
    site.move(way[:2], 0.001)
    peak = site.tool.force[2]
    site.move(way[1:], 0.001)
    assert abs(site.tool.force[2]) < 0.02 * peak


@PRESETS
def test_soil_takes_its_load_again_within_a_millimetre(soil):
    site = Worksite(block(0.6, 0.6), at(0, 0, 0.1), soil=soil)
    first = trace(site, [at(0, 0, 0.1), at(0, 0, -0.008)], 0.001).forces[-1, 2]
    site.move([at(0, 0, -0.008), at(0, 0, 1), at(0, 0, -0.007)])
    assert site.tool.force[2] < 0.02 * first
    site.move([at(0, 0, -0.007), at(0, 0, -0.008)])
    assert site.tool.force[2] == pytest.approx(first, rel=0.15)


@PRESETS
@pytest.mark.parametrize("depth", [0.003, 0.008, 0.03])
def test_stamping_loosens_no_more_for_a_joule_than_cutting(soil, depth):
    def loosened_for_a_joule(site):
        return site.sim.ledger.dug[0] / site.tool.work

    scoop = Scoop()
    cut = Worksite(scoop.shape, at(0, 0, 1.5, 0.5), soil=soil)
    cut.move([at(0, 0, 1.5, 0.5), at(0.5, 0, 1.03, 0.5), at(3, 0, 1.03, 0.5)])
    stamp = Worksite(block(0.3, 0.3), at(0, 0, 0.5), soil=soil)
    stamp.move([at(x, 0, z) for x in np.arange(0, 3, 0.6) for z in (0.5, -depth, 0.5)], 0.002)
    assert loosened_for_a_joule(stamp) < 1.5 * loosened_for_a_joule(cut)


@pytest.mark.parametrize("seed", range(20))
def test_a_block_gets_no_work_out_of_the_soil(seed):
    random = np.random.default_rng(seed)
    site = Worksite(block(0.6, 0.8), at(0, 0, 0.01), soil=(SAND, LOAM, CLAY)[seed % 3])
    size = 10 ** random.uniform(-3.3, -1.7)
    loop = [tuple(random.normal(0, size, 6) - (0, 0, size, 0, 0, 0)) for _ in range(4)]
    site.move([at(0, 0, 0.01), loop[0]], size / 5)
    site.move([*loop, loop[0]], size / 5)
    works = [site.tool.work]
    for _ in range(10):
        site.move([*loop, loop[0]], size / 5)
        works.append(site.tool.work)
    assert min(works) >= 0
    assert works[-1] >= works[0] * (1 - 1 / 16)  # it may give back what it had stored, once
