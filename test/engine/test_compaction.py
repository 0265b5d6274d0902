"""Pressing compacts soil, and digging gives the room back."""

import math
from dataclasses import replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND
from shells import block, shell
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, plate, pose_of, turned

from soilsim_core import Mesh, Simulator, Soil, Stratum, Terrain
from soilsim_core.soil import PRESETS

SOILS = [name for name in PRESETS if name != "rock"]
SCOOP = Scoop()


def stamp(sim, level, shape=None, steps=1, **angles):
    """Press down to a level, and lift off."""
    start = np.nanmax(sim.heights()) + 0.1
    sim.add_body("foot", shape or block(1, 1), pose_of(at(0, 0, start, **angles)))
    for z in *np.linspace(start, level, steps + 1)[1:], start + 1:
        sim.step({"foot": pose_of(at(0, 0, z, **angles))})
    sim.remove_body("foot")
    sim.check()


def spread(sim, volume, level):
    """Pour a heap, and strike it off."""
    sim.pour((0, 0), volume)
    sim.add_body("screed", plate(6.0), pose_of(at(-3, 0, level)))
    sim.step({"screed": pose_of(at(3, 0, level))})
    sim.remove_body("screed")


def site(soil, cell_size=0.05, size=8, strata=()):
    return Simulator(Terrain.flat((size, size), cell_size), soil, strata=strata)


def room_taken(sim):
    """By pressing, on a flat site of one soil with no loads."""
    ledger, swell = sim.ledger, sim.soil.swell
    return (
        ledger.ground * (1 + swell) + ledger.dug[0] * swell - sim.heights().sum() * sim.terrain.cell_size**2
    )


def middle(values):
    return values[len(values) // 2, len(values) // 2]


def test_only_the_presets_compact():
    assert Soil().compaction == 0
    assert all(soil.compaction > 0 for soil in PRESETS.values())
    with pytest.raises(ValueError, match="compaction"):
        Soil(compaction=5)


@pytest.mark.parametrize("name", SOILS)
@pytest.mark.parametrize(("cell_size", "steps"), [(0.02, 1), (0.05, 200), (0.25, 7)])
def test_a_resting_body_leaves_a_print_and_no_berm(name, cell_size, steps):
    sim = site(Soil.preset(name), cell_size, 4)
    stamp(sim, -0.02, steps=steps, yaw=0.3)
    assert middle(sim.heights()) == pytest.approx(-0.02, abs=cell_size / 30)
    assert middle(sim.compaction()) == pytest.approx(1 - middle(sim.heights()) / 0.5, rel=1e-3)
    assert sim.ledger.ground == 0
    if sim.soil.cohesion or cell_size > 0.03:
        assert (sim.heights().max(), sim.ledger.dug) == (0, (0,))
    else:  # the print's edge is too steep for it, and crumbles once the body has gone
        assert sim.heights().max() < 0.001


@pytest.mark.parametrize("name", SOILS)
def test_nor_does_it_raise_one_on_spoil(name):
    sim = site(Soil.preset(name))
    spread(sim, 6, 0.3)
    before = sim.heights()
    assert middle(sim.compaction()) == pytest.approx(1 / (1 + sim.soil.swell))
    stamp(sim, 0.28)
    assert (sim.heights() <= before).all()
    assert middle(sim.compaction()) == pytest.approx(0.3 / 0.28 / (1 + sim.soil.swell), rel=1e-3)


def test_nor_does_a_bucket_that_is_set_down_askew():
    sim = site(LOAM)
    stamp(
        sim,
        -0.005,
        Mesh(np.add(SCOOP.shape.vertices, (0, 0, 0.8)), SCOOP.shape.faces),
        20,
        pitch=0.01,
        roll=0.01,
    )
    assert sim.heights().min() < -0.015
    assert (sim.heights().max(), sim.ledger.dug) == (0, (0,))


def test_a_thin_top_soil_compacts_with_the_stratum_under_it_but_not_with_rock():
    on_clay, on_rock = (site(LOAM, strata=[Stratum(soil, depth=0.05)]) for soil in (CLAY, PRESETS["rock"]))
    for sim in on_clay, on_rock:
        stamp(sim, -0.02)
    assert on_clay.heights().max() == 0 < on_rock.heights().max()


@pytest.mark.parametrize("fill", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("soil", [SAND, LOAM, Soil(cohesion=9000, compaction=0.2)])
def test_each_pass_compacts_by_less_up_to_the_limit(soil, fill):
    sim = site(soil, 0.1, 12)
    spread(sim, 40 * fill, fill)
    taken = [0.0]
    for _ in range(7):
        stamp(sim, middle(sim.heights()) - 0.06, block(2.0, 2.0))
        taken.append(room_taken(sim))
        assert sim.compaction().max() <= 1 + soil.compaction + 1e-9
    gains = np.diff(taken).clip(0)  # fill that is squeezed out swells again
    assert gains[0] > 0.1 > 2 * gains[-1]
    assert gains[2] < 0.9 * gains[0]
    assert (np.diff(gains[:4]) <= 1e-6).all()
    assert gains[4:].max() < 0.5 * gains[0]  # as the foot sinks, more soil comes within reach
    assert middle(sim.compaction()) == pytest.approx(1 + soil.compaction, rel=0.02)


def test_a_press_compacts_the_same_in_short_steps_as_in_one():
    densities = []
    for cell_size, steps in (0.2, 1), (0.02, 1), (0.05, 100):
        stamp(sim := site(LOAM, cell_size, 4), -0.06, steps=steps)
        densities.append(middle(sim.compaction()))
    assert np.ptp(densities) < 0.002 < 0.05 < min(densities) - 1


def test_a_new_lift_is_loose_until_it_is_pressed_in_its_turn():
    sim = site(LOAM, 0.1, 12)
    for lift in range(1, 4):
        spread(sim, 20, 0.4 * lift)
        assert middle(sim.compaction()) == pytest.approx(0.8)
        stamp(sim, 0.4 * lift - 0.15, block(2.0, 2.0))
        assert middle(sim.compaction()) > 0.98


def test_soil_without_compaction_is_only_pushed_aside():
    sim = site(replace(LOAM, compaction=0))
    stamp(sim, -0.02)
    assert sim.ledger.dug[0] >= 0.02
    assert room_taken(sim) == pytest.approx(0, abs=1e-6)
    assert sim.compaction().max() == 1


def test_a_pressed_floor_is_exactly_at_the_steel():
    floors = []
    for soil in LOAM, replace(LOAM, compaction=0):
        stamp(sim := site(soil), -0.137)
        floors.append(middle(sim.heights()))
    assert floors[0] == floors[1] == pytest.approx(-0.137, abs=1e-4)


@pytest.mark.parametrize("heading", [0, 0.5])
@pytest.mark.parametrize(
    ("shape", "way"),
    [
        (dozer_blade(), dozer_pass()),
        (SCOOP.shape, [at(-3, 0, 1.3, 0.4), at(-1, 0, 0.9, 0.4), at(1, 0, 0.9, 0.4)]),
        (block(1, 1), [at(-7, 0, -0.02), at(2, 0, -0.02)]),
    ],
    ids=["blade", "bucket", "block"],
)
def test_steel_that_cuts_or_slides_level_compacts_nothing(shape, way, heading):
    worksite = Worksite(shape, turned(way, heading)[0], soil=LOAM, size=10)
    worksite.move(turned(way, heading))
    sim = worksite.sim
    assert sim.compaction().max() == 1
    assert sim.ledger.dug[0] == pytest.approx((sim.loose_depths() - sim.heights()).sum() * 0.05**2)
    assert sim.ledger.dug[0] > 0.1


def test_a_roller_compacts_its_lane():
    drum = shell(
        [(0.5 * math.cos(turn), 0.5 * math.sin(turn)) for turn in np.arange(32) * math.tau / 32],
        1.5,
        is_closed=True,
    )
    worksite = Worksite(drum, at(-2, 0, 0.6), soil=LOAM)
    worksite.move([at(-2, 0, 0.6), at(-2, 0, 0.485), at(2, 0, 0.485, 8.0)])
    sim = worksite.sim
    assert np.median(sim.compaction(sim.terrain.window((-1, -0.5, 1, 0.5)))) == pytest.approx(1.03, abs=0.005)
    assert sim.ledger.dug[0] < 0.03 * 4 * 1.5 * 0.015


@pytest.mark.parametrize("fill", [0.0, 0.3])
def test_digging_gives_the_room_back(fill):
    sim = site(LOAM, size=12)
    spread(sim, 20 * fill, fill)
    stamp(sim, 0.6 * fill - 0.04)
    sim.add_body("blade", plate(2.0), pose_of(at(-7, 0, -0.6)))
    sim.step({"blade": pose_of(at(2, 0, -0.6))})
    sim.remove_body("blade")
    sim.check()
    assert sim.loose_depths().sum() * 0.05**2 == pytest.approx(20 * fill + 1.25 * sim.ledger.dug[0], rel=1e-6)


def test_fill_that_slides_away_swells_again():
    sim = site(LOAM, size=12)
    spread(sim, 20, 1.0)
    stamp(sim, 0.93)
    before = room_taken(sim)
    for y in 2.0, *[1.2] * 7:  # beside the print
        sim.add_body("blade", plate(1.2), pose_of(at(-5, y, 0.01)))
        sim.step({"blade": pose_of(at(5, y, 0.01))})
        sim.remove_body("blade")
        sim.check()
    assert 0 < room_taken(sim) < 0.85 * before


def test_the_spoil_of_a_stratum_compacts_as_that_soil_does():
    sim = site(Soil(), 0.1, 12, [Stratum(LOAM, depth=0)])
    sim.add_body("blade", plate(4.0), pose_of(at(-7, 0, -0.3)))
    sim.step({"blade": pose_of(at(-0.8, 0, -0.3))})
    sim.remove_body("blade")
    assert middle(sim.compaction()) == pytest.approx(0.8)
    stamp(sim, middle(sim.heights()) - 0.5)
    assert middle(sim.compaction()) == pytest.approx(1.1, rel=0.02)


@pytest.mark.parametrize("name", SOILS)
def test_a_bucket_fills_as_it_does_without_compaction(name):
    loads = [
        Worksite(SCOOP.shape, SCOOP.dig()[0], soil=soil).move(SCOOP.dig())
        for soil in (Soil.preset(name), replace(Soil.preset(name), compaction=0))
    ]
    assert loads[0] == pytest.approx(loads[1], rel=0.03)


def test_compacted_fill_is_harder_to_dig():
    draughts = []
    for level in 0.3, 0.33, 0.38:
        sim = site(LOAM, 0.1, 12)
        spread(sim, 12, level)
        stamp(sim, 0.3, block(3.0, 3.0))
        blade = sim.add_body("blade", plate(), pose_of(at(-0.6, 0, 0.4)))
        for waypoint in at(-0.3, 0, 0.2), at(0.1, 0, 0.2):
            sim.step({"blade": pose_of(waypoint)})
        draughts.append(-blade.force[0])
    assert draughts[0] > 0
    assert (np.diff(np.log(draughts)) > math.log(1.5)).all()


@pytest.mark.parametrize(
    ("shape", "z"), [(block(1, 1), -0.015), (SCOOP.shape, 0.785)], ids=["block", "bucket"]
)
def test_a_body_that_is_put_where_it_rests_raises_no_berm(shape, z):
    worksite = Worksite(shape, at(0, 0, z), soil=LOAM)
    assert worksite.move([at(0, 0, z), at(0, 0, 1)]) == 0
    assert worksite.sim.heights().min() == pytest.approx(-0.015, abs=1e-4)
    assert (worksite.sim.heights().max(), worksite.sim.ledger.dug) == (0, (0,))
