"""Soil's properties: the closed form, faces that stand or fail, and swell."""

import math
from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, TABLE, case_of
from worksite import Scoop, Worksite, at, plate, turned

from soilsim_core import Pose, Simulator, Soil, Terrain, earthmoving_equation

SCOOP = Scoop()
WEAK = Soil(density=1800, friction_angle=math.radians(25), cohesion=2000, swell=0.2)


@pytest.mark.parametrize(("row", "expected"), TABLE)
def test_the_equation_gives_the_table(row, expected):
    soil, rake = case_of(row)
    cut = earthmoving_equation(soil, depth=0.3, width=1.0, rake=rake)
    found = math.degrees(cut.failure_angle), cut.n_weight, cut.n_cohesion, cut.horizontal
    assert found == pytest.approx(expected, rel=0.01)


def test_a_surcharge_adds_rankines_share():
    soil, rake = case_of(TABLE[0][0])
    bare, loaded = (earthmoving_equation(soil, 0.3, 1.0, rake, surcharge) for surcharge in (0, 1000))
    assert loaded.horizontal - bare.horizontal == pytest.approx(3 * 1000 * 0.3, rel=0.001)


def test_the_equation_refuses_a_rake_at_which_nothing_fails():
    with pytest.raises(ValueError, match="180°"):
        earthmoving_equation(SAND, 0.3, 1.0, math.radians(130))


@pytest.mark.parametrize("name", ["lunar regolith", "lunar_regolith", " Lunar-Regolith"])
def test_a_preset_is_found_as_it_is_typed(name):
    assert Soil.preset(name).cohesion == 520


def test_an_unknown_preset_lists_the_others():
    with pytest.raises(ValueError, match=r"'mud'.*sand.*gravel.*loam.*clay.*lunar regolith"):
        Soil.preset("mud")


@pytest.mark.parametrize(
    "values",
    [{"density": 1.8}, {"friction_angle": 30}, {"cohesion": -1}, {"tool_friction": math.nan}, {"swell": 25}],
    ids=str,
)
def test_a_value_in_the_wrong_unit_is_refused_by_name(values):
    with pytest.raises(ValueError, match=next(iter(values))):
        replace(LOAM, **values)


def test_there_is_no_critical_height_without_gravity():
    with pytest.raises(ValueError, match="gravity"):
        LOAM.critical_height(0)


def trench(soil, depth, heading=0.0, gravity=9.81):
    """A tall box takes the soil out, a layer at a time."""
    sim = Simulator(Terrain.flat((14, 14), 0.1), soil, gravity=gravity)
    scoop = Scoop(height=6, length=3, width=1.5)
    sim.add_body("tool", scoop.shape, Pose((0, 0, 20)))
    for level in np.linspace(0, -depth, 1 + math.ceil(depth / 0.1))[1:]:
        x, y, z, *_ = turned([at(-7, 0, level + 6)], heading)[0]
        turn = (0, 0, math.sin(heading / 2), math.cos(heading / 2))
        sim.teleport({"tool": Pose((3 * x, 3 * y, z), turn)})
        sim.step({"tool": Pose((-3 * x, -3 * y, z), turn)})
    sim.check()
    return sim


def widest_failure(sim, heading=0.0):
    """How far from the trench's middle the bank has come loose."""
    x, y = np.meshgrid(sim.terrain.x, sim.terrain.y, indexing="ij")
    across = abs(y * math.cos(heading) - x * math.sin(heading))
    return across[(sim.heights() - sim.loose_depths() < -0.01) & (np.hypot(x, y) < 4)].max()


@pytest.mark.parametrize("heading", [0, 0.4, math.pi / 4])
def test_a_trench_stands_up_to_the_critical_height_and_slumps_beyond(heading):
    height = WEAK.critical_height()
    assert 2.67 < height / (2000 / (1800 * 9.81) * math.tan(math.radians(57.5))) < 3.83
    assert widest_failure(trench(WEAK, 0.95 * height, heading), heading) < 0.9
    assert widest_failure(trench(WEAK, 1.5 * height, heading), heading) > 1.1


def test_a_trench_stands_deeper_on_the_moon():
    assert widest_failure(trench(WEAK, 1.5 * WEAK.critical_height(), gravity=1.62)) < 0.9


def test_a_trench_in_sand_slumps_to_the_angle_of_repose():
    site = Worksite(plate(2.0), at(-4, 0, -0.4), soil=SAND)
    site.move([at(-4, 0, -0.4), at(4, 0, -0.4)])
    section = site.sim.heights(site.sim.terrain.window((0, -3, 0, 3)))[0]
    assert np.diff(section).max() / 0.05 == pytest.approx(math.tan(SAND.repose_angle), rel=0.08)


@pytest.mark.parametrize("soil", [SAND, LOAM, CLAY, WEAK])
def test_what_is_dug_swells_and_keeps_its_mass(soil):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=replace(soil, compaction=0))  # its floor presses, too
    load = site.move(SCOOP.dig())
    sim, area = site.sim, 0.05**2
    bank_lost = -(sim.heights() - sim.loose_depths()).sum() * area
    assert sim.loose_depths().sum() * area + load == pytest.approx(bank_lost * (1 + soil.swell), rel=1e-6)
    assert site.tool.payload_mass == pytest.approx(sim.ledger.carried * soil.density)
    assert sim.ledger.ground == pytest.approx(-sim.ledger.carried, rel=1e-6)


def test_loose_soil_swells_no_further_and_has_no_cohesion():
    sim = Simulator(Terrain.flat((10, 10), 0.05), CLAY)
    sim.pour((0, 0), 2.0)
    assert sim.ledger.poured == pytest.approx(2.0 / 1.4)
    sim.add_body("tool", plate(), Pose((-3, 0, 0.01)))
    sim.step({"tool": Pose((3, 0, 0.01))})
    sim.remove_body("tool")
    assert sim.loose_depths() == pytest.approx(sim.heights())
    assert sim.heights().sum() * 0.05**2 == pytest.approx(2.0)
    assert abs(np.diff(sim.heights())).max() / 0.05 < 1.08 * math.tan(CLAY.repose_angle)


def test_holes_have_no_loose_depth():
    sim = Simulator(Terrain.from_heights([[0, np.nan], [0, 0]], 1.0), LOAM)
    assert np.array_equal(sim.loose_depths(), [[0, np.nan], [0, 0]], equal_nan=True)
