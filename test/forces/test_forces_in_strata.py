"""The force in strata and in compacted fill."""

from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND
from shells import HOE, block, shell
from worksite import at, path_through, plate, pose_of

from soilsim_core import Simulator, Soil, Stratum, Terrain

ROCK = Soil.preset("rock")
FLAT = Terrain.flat((12, 8), 0.05)


def forces(sim, shape, way, spacing=0.005):
    sim.add_body("tool", shape, pose_of(way[0]))
    recording = sim.follow({"tool": path_through(way, spacing)}, record=True)["tool"]
    sim.teleport({"tool": pose_of(at(0, 0, 9))})
    sim.remove_body("tool")
    return recording.force


def draught(soil, *strata, depth=0.3):
    sim = Simulator(FLAT, soil, strata=strata)
    return -forces(sim, plate(2.0, 0.8), [at(0, 0, -depth), at(0.02, 0, -depth)])[-1, 0]


def bearing(soil, *strata, depth):
    return forces(Simulator(FLAT, soil, strata=strata), block(0.5, 0.5), [at(0, 0, 0.1), at(0, 0, -depth)])[
        -1, 2
    ]


def test_a_stratum_resists_as_that_soil_does_and_only_where_it_is_cut():
    assert draught(SAND, Stratum(CLAY, depth=0.0)) == pytest.approx(draught(CLAY), rel=0.03)
    assert draught(CLAY, Stratum(SAND, depth=0.0)) == pytest.approx(draught(SAND), rel=0.05)
    assert draught(SAND, Stratum(ROCK, depth=0.31)) == pytest.approx(draught(SAND), rel=1e-3)


def test_strata_add_by_their_thickness():
    soft, firm = (replace(CLAY, cohesion=cohesion) for cohesion in (10_000, 70_000))
    assert draught(soft, Stratum(firm, depth=0.2)) == pytest.approx(
        draught(replace(CLAY, cohesion=30_000)), rel=0.02
    )


def test_a_footing_bears_on_the_stratum_that_it_has_reached():
    strata = (Stratum(LOAM, depth=0.2),)
    assert bearing(CLAY, *strata, depth=0.1) == pytest.approx(bearing(CLAY, depth=0.1), rel=0.02)
    assert bearing(CLAY, *strata, depth=0.3) == pytest.approx(bearing(LOAM, depth=0.3), rel=0.1)


@pytest.mark.parametrize("way", ["down", "level"])
def test_rock_stalls_a_bucket_before_any_is_dug(way):
    """The largest mining shovels dig with under 2.5 MN, on buckets several times as wide as this."""
    boulder = Terrain.from_heights(np.where(FLAT.x[:, None] + 0 * FLAT.y > 2, 0.0, -0.5), 0.05)
    sim = Simulator(FLAT, LOAM, strata=[Stratum(ROCK, surface=boulder)])
    ends = [
        at(0, 0, 0.1, 0.6),
        at(0.5, 0, -1, 0.6) if way == "down" else at(0.5, 0, -0.3, 0.6),
        at(4, 0, -0.3, 0.6),
    ]
    tool = sim.add_body("tool", shell(HOE, 1.0), pose_of(ends[0]))
    for row in path_through(ends, 0.001):
        sim.follow({"tool": [row]})
        if np.linalg.norm(tool.force) > 2.5e6:
            break
    x, _, z = tool.pose.position
    assert (z + 0.5 if way == "down" else x - 2) == pytest.approx(0, abs=0.08)
    assert sim.ledger.dug[1] < 0.002


@pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])
def test_compacted_fill_is_harder_to_dig(soil):
    draughts = []
    for height in 0.5, 0.4:
        sim = Simulator(FLAT, soil)
        for x in np.linspace(-2, 2, 9):
            for y in -1, 0, 1:
                sim.pour((x, y), 0.5)
        forces(sim, plate(6.0), [at(-4, 0, height), at(5, 0, height)], 0.1)
        forces(sim, block(3, 2), [at(0, 0, 1), at(0, 0, 0.4)], 0.1)
        draughts.append(-forces(sim, plate(1.0), [at(-1, 0, 0.2), at(-0.98, 0, 0.2)])[-1, 0])
    assert draughts[0] > 1.2 * draughts[1]


@pytest.mark.parametrize("y", np.arange(-1.2, 1.3, 0.35))
def test_a_wide_blade_feels_a_narrow_rib_of_rock_wherever_it_meets_it(y):
    rib = np.where((FLAT.x[:, None] > 0) & (abs(FLAT.y - y) < 0.05), 0.0, np.nan)
    sim = Simulator(FLAT, LOAM, strata=[Stratum(ROCK, surface=Terrain.from_heights(rib, 0.05))])
    assert -forces(sim, plate(3.0), [at(-1, 0, -0.3), at(-0.01, 0, -0.3)])[:, 0].min() > 4e5
    assert sim.ledger.dug[1] == 0
