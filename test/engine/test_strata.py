"""Strata: where each soil lies, and its own swell, weight and faces."""

import math
from dataclasses import asdict, replace

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND
from worksite import Scoop, at, dump_bed, path_through, plate, pose_of, turned

from soilsim_core import Ledger, Simulator, Soil, Stratum, Terrain, limits

ROCK = Soil.preset("rock")
SCOOP = Scoop()
PEAT = Soil(0.6, 600, cohesion=8000, swell=0.1)
ORE = Soil(0.7, 4000, cohesion=60_000, swell=0.6)
SOFT = Soil(0.6, 1800, 0.4, cohesion=2000, swell=0.2)  # it stands 0.55 m high
FLAT = Terrain.flat((12, 12), 0.05)


def surface(heights_at, site=FLAT):
    x, y = np.meshgrid(site.x, site.y, indexing="ij")
    return Terrain.from_heights(heights_at(x, y), site.cell_size)


def move(sim, waypoints, name="tool"):
    sim.follow({name: path_through(waypoints, 0.02)})
    sim.check()


def shifted(waypoints, x=0.0, y=0.0, z=0.0):
    return [at(each[0] + x, each[1] + y, each[2] + z, *each[3:]) for each in waypoints]


def density_in(body):
    assert body.payload_volume > 0.1
    return body.payload_mass / body.payload_volume


def cut_away(sim, depth):
    """Push all that is in a strip 2 m wide off the site's end, a little at a time. Return a cross-section."""
    end = sim.terrain.bounds[2] + 0.5
    for z in np.linspace(0, -depth, 1 + round(depth / 0.1))[1:]:
        for _ in range(2):
            sim.add_body("shovel", Scoop(0.6, 2.0, 2.0).shape, pose_of(at(-end - 2, 0, z + 0.6)))
            sim.step({"shovel": pose_of(at(end + 1, 0, z + 0.6))})
            sim.remove_body("shovel")
            sim.check()
    middle = sim.terrain.shape[0] // 2
    return sim.heights()[middle], (sim.heights() - sim.loose_depths())[middle]


def trench(top_soil, strata, depth):
    sim = Simulator(Terrain.flat((0.5, 8), 0.05), top_soil, strata=strata)
    return sim.terrain.y, *cut_away(sim, depth)


class TestWhereTheyLie:
    def test_a_surface_gives_outcrops_and_pockets_and_the_last_stratum_counts(self):
        site = Terrain.from_heights([[5.0, 5.0, 5.0, 5.0, np.nan]], 1.0)
        lower = Terrain.from_heights([[4.9, 5.0, 9.0, np.nan, 9.0]], 1.0)
        last = Terrain.from_heights([[np.nan, np.nan, 5.5, np.nan, np.nan]], 1.0)
        sim = Simulator(site, SAND, strata=[Stratum(CLAY, surface=lower), Stratum(ROCK, surface=last)])
        np.testing.assert_array_equal(sim.materials(), [[0, 1, 2, 0, np.nan]])
        np.testing.assert_array_equal(sim.materials(np.s_[:, ::-2]), [[np.nan, 2, 0]])
        np.testing.assert_array_equal(sim.compaction(), [[1, 1, 1, 1, np.nan]])

    def test_a_depth_follows_the_survey(self):
        slope = surface(lambda x, y: 0.1 * x + 0 * y)
        sim = Simulator(slope, LOAM, strata=[Stratum(CLAY, depth=0.2), Stratum(ROCK, depth=0.4)])
        sim.add_body("tool", plate(), pose_of(at(-1, 0, 0.01)))
        move(sim, [at(-1, 0, 0.01), at(5, 0, 0.01)])
        removed = slope.heights() - sim.heights() + sim.loose_depths()
        clear = (abs(removed - 0.2) > 1e-3) & (abs(removed - 0.4) > 1e-3)
        assert np.array_equal(sim.materials()[clear], np.digitize(removed, [0.2, 0.4])[clear])
        assert set(sim.materials().flat) == {0, 1, 2}

    def test_a_file_is_read_in_the_surveys_coordinates_and_is_not_needed_again(self, tmp_path):
        site = Terrain.from_heights(np.full((8, 8), 540.0), 0.5, (5e5, 5.39e6), origin="center")
        path = tmp_path / "rock.xyz"
        path.write_text(
            "".join(f"{5e5 + x} {5.39e6 + y} {540 + x}\n" for x in range(-3, 4) for y in range(-3, 4))
        )
        sim = Simulator(site, LOAM, strata=[Stratum(ROCK, surface=path)])
        path.unlink()
        sim.save(tmp_path / "site.soilsim")
        for each in sim, Simulator.load(tmp_path / "site.soilsim"):
            assert each.materials()[:, 3].tolist() == [0, 0, 0, 0, 1, 1, 1, 1]

    def test_the_most_strata_dig_as_one_soil_does(self):
        depths = np.linspace(0.001, 1.0, limits.MAX_STRATA)
        results = []
        for strata in [], [Stratum(replace(SOFT, swell=0), depth=depth) for depth in depths]:
            sim = Simulator(FLAT, replace(SOFT, swell=0), strata=strata)
            sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.dig()[0]))
            move(sim, shifted(SCOOP.dig(), z=-0.4))
            results.append((sim.heights().min(), sum(sim.ledger.dug), sim.ledger.carried))
        assert results[1] == pytest.approx(results[0], rel=0.02)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Stratum(CLAY), ValueError, "exactly one"),
        (lambda: Stratum(CLAY, 1.0, FLAT), ValueError, "exactly one"),
        (lambda: Stratum(CLAY, depth=-0.4), ValueError, "depth"),
        (lambda: Stratum(CLAY, depth=math.nan), ValueError, "depth"),
        (lambda: Stratum("clay", depth=1), TypeError, "soil"),
        (lambda: Stratum(CLAY, surface=np.zeros((3, 3))), TypeError, "Terrain or a file"),
        (lambda: Stratum(CLAY, depth=1), TypeError, "list of Stratum"),
        (lambda: [CLAY], TypeError, r"strata\[0\]"),
        (
            lambda: [Stratum(ROCK, 2), Stratum(SAND, None, FLAT), Stratum(CLAY, 1)],
            ValueError,
            r"\[2\].*hide.*\[0\]",
        ),
        (lambda: [Stratum(ROCK, 1), Stratum(CLAY, 1)], ValueError, "hide"),
        (lambda: [Stratum(ROCK, surface=Terrain.flat((12, 12), 0.1))], ValueError, "not on the cells"),
        (lambda: [Stratum(ROCK, surface="no such file.tif")], FileNotFoundError, "no such file"),
        (lambda: [Stratum(ROCK, surface=FLAT)] * (limits.MAX_STRATA + 1), ValueError, "at most"),
    ],
)
def test_bad_strata_are_refused(make, error, words):
    with pytest.raises(error, match=words):
        Simulator(FLAT, LOAM, strata=make())


class TestTheLedger:
    def test_one_cut_through_three_soils_swells_each_by_its_own(self):
        soils = PEAT, ORE, replace(CLAY, compaction=0)
        sim = Simulator(FLAT, PEAT, strata=[Stratum(soils[1], depth=0.1), Stratum(soils[2], depth=0.25)])
        tool = sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.dig()[0]))
        move(sim, SCOOP.dig())
        removed, area = sim.loose_depths() - sim.heights(), 0.05**2
        layers = [
            (removed.clip(low, high) - low).sum() * area for low, high in ((0, 0.1), (0.1, 0.25), (0.25, 9))
        ]
        assert sim.ledger.dug == pytest.approx(layers, rel=1e-6)
        assert min(layers) > 0.1
        spoil = sum(volume * (1 + soil.swell) for volume, soil in zip(layers, soils, strict=True))
        assert sim.loose_depths().sum() * area + tool.payload_volume == pytest.approx(spoil, rel=1e-6)
        assert sim.ledger.carried * PEAT.density == pytest.approx(tool.payload_mass)

    def test_what_leaves_the_site_takes_its_own_mass(self):
        sim = Simulator(Terrain.flat((0.5, 8), 0.05), PEAT, strata=[Stratum(ORE, depth=0.2)])
        cut_away(sim, 0.6)
        mass = np.dot(sim.ledger.dug, (PEAT.density, ORE.density))
        assert sim.ledger.left * PEAT.density == pytest.approx(mass, rel=0.05)

    @pytest.mark.parametrize("soil", [Soil(), SOFT])
    def test_without_strata_it_tells_the_bank_that_was_dug(self, soil):
        sim = Simulator(FLAT, soil)
        sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.dig()[0]))
        move(sim, SCOOP.cycle())
        assert sim.ledger.dug == pytest.approx([(sim.loose_depths() - sim.heights()).sum() * 0.05**2])
        assert sim.ledger.dug[0] > 0.4

    def test_it_can_be_made_and_compared_without_dug(self):
        ledger = Simulator(FLAT, LOAM, strata=[Stratum(CLAY, depth=1)]).ledger
        assert ledger == Ledger(0, 0, 0, 0)
        assert asdict(ledger) == {"poured": 0, "ground": 0, "carried": 0, "left": 0, "dug": (0, 0)}


@pytest.mark.parametrize(("top_soil", "lower"), [(PEAT, ORE), (ORE, PEAT), (LOAM, ROCK)])
@pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0.0), (0.1, 0.7)])
def test_a_load_weighs_as_its_stratum_does_wherever_it_goes(top_soil, lower, cell_size, heading):
    sim = Simulator(Terrain.flat((20, 20), cell_size), top_soil, strata=[Stratum(lower, depth=0.15)])
    expected = pytest.approx(lower.loose_density, rel=0.05)

    def go(waypoints, name="tool"):
        move(sim, turned(waypoints, heading), name)

    for depth in 0.08, 0.16, 0.17:  # strip the top soil, and leave it at the end of the cut
        sim.add_body("blade", plate(3.0), pose_of(turned([at(-4, 0, 0.1)], heading)[0]))
        go([at(-4, 0, 0.1), at(-4, 0, -depth), at(3.5, 0, -depth), at(3.4, 0, 3)], "blade")
        sim.remove_body("blade")
    assert sim.ledger.dug[0] > 3

    cycle, parked = shifted(SCOOP.cycle(), z=-0.17), at(-1.8, 3.9, 0.4)
    tool = sim.add_body("tool", SCOOP.shape, pose_of(turned(cycle, heading)[0]))
    bed = sim.add_body("bed", dump_bed(), pose_of(turned([parked], heading)[0]))
    go(cycle[:5])
    assert density_in(tool) == expected
    go(cycle[4:6])
    assert density_in(tool) == expected
    assert -tool.force[2] == pytest.approx(9.81 * tool.payload_mass)
    go(cycle[5:] + shifted(cycle, z=-0.3))
    assert density_in(bed) == expected
    go([parked, at(-5, 6, 0.9), at(-5, 6, 0.9, -1.1), at(2, 6, 0.9, -1.1)], "bed")
    assert sim.compaction().min() == pytest.approx(1 / (1 + max(top_soil.swell, lower.swell)), rel=0.05)

    again = [at(-8, 6, 3), at(-8, 6, 0.81), at(-4.6, 6, 0.81), at(-4.6, 6, 1.2, SCOOP.level)]
    go([*again, at(-4.6, 6, 3, SCOOP.level)])
    assert density_in(tool) == expected


def test_poured_soil_is_the_top_soils_and_mixes_with_a_load():
    sim = Simulator(FLAT, PEAT, strata=[Stratum(ORE, depth=0)])
    tool = sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.dig()[0]))
    move(sim, shifted(SCOOP.dig(), z=0.25))
    before = tool.payload_volume, tool.payload_mass
    sim.pour((0.9, 0), 0.02)
    assert tool.payload_volume == pytest.approx(before[0] + 0.02, abs=1e-6)
    assert tool.payload_mass == pytest.approx(before[1] + 0.02 * PEAT.loose_density, rel=1e-6)


class TestFaces:
    """In a trench whose walls are cut at y = ±1."""

    def test_sand_slopes_back_from_a_clay_wall_that_stands(self):
        y, heights, bank = trench(SAND, [Stratum(CLAY, depth=0.5)], 1.2)
        assert np.interp(0.9, y, bank) == pytest.approx(-1.2, abs=0.01)
        assert np.interp(1.08, y, bank) == pytest.approx(-0.5, abs=0.04)
        slope = (np.interp(1.6, y, heights) - np.interp(1.2, y, heights)) / 0.4
        assert slope == pytest.approx(math.tan(SAND.repose_angle), rel=0.1)

    def test_clay_falls_as_far_back_as_the_sand_under_it_runs_out(self):
        y, _, bank = trench(CLAY, [Stratum(SAND, depth=0.5)], 1.2)
        brink = y[(y > 0) & (bank == 0)][0]
        assert 1.2 < brink < 1.1 + 0.7 / math.tan(SAND.repose_angle)
        assert np.interp(brink - 0.05, y, bank) < -0.45  # and from there it stands upright

    def test_rock_stands_under_soil_that_fails(self):
        y, _, bank = trench(SOFT, [Stratum(ROCK, depth=1.0)], 2.0)
        assert np.interp(1.08, y, bank) == pytest.approx(-1.0 + SOFT.critical_height(), abs=0.08)

    def test_soft_soil_that_is_laid_bare_brings_down_the_rock_on_it(self):
        y, _, bank = trench(ROCK, [Stratum(SOFT, depth=1.0)], 0.9)
        assert not bank[y > 1.07].any()
        y, _, bank = trench(ROCK, [Stratum(SOFT, depth=1.0)], 1.2)
        assert np.interp(1.2, y, bank) < -0.3

    def test_an_outcrop_stands_where_the_soil_beside_it_fails(self):
        site = Terrain.flat((0.5, 8), 0.05)
        outcrop = surface(lambda _, y: np.where(y > 1.05, 1.0, np.nan), site)
        sim = Simulator(site, SOFT, strata=[Stratum(ROCK, surface=outcrop)])
        _, bank = cut_away(sim, 1.5)
        assert sim.ledger.dug[1] == 0
        assert np.interp(-1.5, site.y, bank) < -0.4

    def test_a_bank_keeps_its_own_steeper_slope_but_its_spoil_does_not(self):
        site = Terrain.flat((0.5, 8), 0.05)
        sim = Simulator(site, Soil(0.4), strata=[Stratum(Soil(0.9), depth=0)])
        heights, bank = cut_away(sim, 1.0)
        assert np.diff(bank).max() / 0.05 == pytest.approx(math.tan(0.9), rel=0.1)
        is_loose = (heights > bank)[1:] & (site.y[1:] > 0)
        assert np.diff(heights)[is_loose].max() / 0.05 < 1.08 * math.tan(0.4)


def test_restore_refuses_other_strata_and_takes_equal_ones():
    def site(*strata):
        return Simulator(FLAT, LOAM, strata=strata)

    def dipping(dip):
        return Stratum(CLAY, surface=surface(lambda x, _: dip * x))

    sim = site(dipping(0.1))
    sim.restore(site(dipping(0.1)))
    for other in (
        site(),
        site(dipping(0.2)),
        site(Stratum(CLAY, depth=1)),
        site(replace(dipping(0.1), soil=ROCK)),
    ):
        with pytest.raises(ValueError, match="other strata"):
            sim.restore(other)


@pytest.mark.parametrize("cell_size", [0.05, 0.2])
def test_a_cut_in_rock_takes_more_than_a_machine_has(cell_size):
    sim = Simulator(Terrain.flat((12, 12), cell_size), SAND, strata=[Stratum(ROCK, depth=0.2)])
    tool = sim.add_body("tool", SCOOP.shape, pose_of(at(-4, 0, 0.9)))
    move(sim, [at(-4, 0, 0.9), at(-3, 0, 0.65), at(-1, 0, 0.65)])
    assert -tool.force[0] < 1e4
    move(sim, [at(-1, 0, 0.65), at(0, 0, 0.4), at(2, 0, 0.4)])
    assert -tool.force[0] > 2e6


def test_the_least_scratch_in_a_stratum_gives_spoil_of_that_soil():
    quantum, swelling = 0.05 / 1024, Soil(swell=0.95)
    sim = Simulator(FLAT, Soil(), strata=[Stratum(swelling, depth=0)])
    sim.add_body("tool", plate(0.01), pose_of(at(0.02, 0.02, 0.01)))
    move(sim, [at(0.02, 0.02, 0.01), at(0.02, 0.02, -quantum), at(0.5, 0.02, -quantum)])
    assert 0 < sim.ledger.dug[1] < 1e-5
