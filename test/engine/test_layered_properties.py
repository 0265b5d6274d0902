"""What must hold whatever the bodies do, in strata and in soil that compacts."""

from dataclasses import replace

import numpy as np
import pytest
from random_work import act, fingerprint, random_pose, random_shape, random_soil, random_terrain, relayed

from soilsim_core import Pose, Simulator, Soil, Stratum, Terrain
from soilsim_core.soil import PRESETS


def any_soil(random):
    if random.random() < 0.4:
        return Soil.preset(random.choice(list(PRESETS)))
    return replace(random_soil(random), compaction=random.choice([0, 0.05, 1]) * random.random())


def any_surface(random, site):
    """It dips, crops out and has gaps."""
    x, y = np.meshgrid(site.x, site.y, indexing="ij")
    heights = random.uniform(-0.6, 0.3) + random.uniform(0, 0.6) * np.sin(random.normal(0, 3) * x + y)
    heights[np.sin(3 * y + random.uniform(0, 6)) > random.uniform(0, 1.5)] = np.nan
    heights[0, 0] = 0
    return Terrain.from_heights(heights, site.cell_size)


def layered_site(random):
    site = random_terrain(random)
    strata = [
        Stratum(any_soil(random), depth=depth)
        if random.random() < 0.6
        else Stratum(any_soil(random), surface=any_surface(random, site))
        for depth in np.sort(random.uniform(0, 0.6, random.choice([0, 0, 1, 2, 6])))
    ]
    sim = Simulator(site, any_soil(random), int(random.integers(2**32)), strata=strata)
    for name in "abc"[: random.integers(1, 4)]:
        sim.add_body(name, random_shape(random), random_pose(random))
    return sim


def act_or_stamp(sim, random):
    if random.random() < 0.7 or not sim.bodies:
        act(sim, random)
        return
    body = sim.bodies[random.choice(list(sim.bodies))]
    for rise in -random.uniform(0, 0.3), random.uniform(0, 0.3):
        sim.step({body.name: Pose(np.add(body.pose.position, (0, 0, rise)), body.pose.orientation)})


def maps_of(sim, window=None):
    return np.array([read(window) for read in (sim.heights, sim.loose_depths, sim.materials, sim.compaction)])


def state_of(sim):
    masses = [body.payload_mass for body in sim.bodies.values()]
    return fingerprint(sim), maps_of(sim).tobytes(), sim.ledger.dug, masses


@pytest.mark.parametrize(
    "seed", [*range(60), 740, 1618]
)  # in those two, pressing leaves loose soil on a brink
def test_mass_is_conserved_and_every_invariant_holds(seed):
    random = np.random.default_rng(seed)
    sim = layered_site(random)
    soils = [sim.soil, *(stratum.soil for stratum in sim.strata)]
    densities = [soil.loose_density for soil in soils]
    maps, dug = maps_of(sim), sim.ledger.dug
    for _ in range(25):
        revision = sim.revision
        act_or_stamp(sim, random)
        sim.check()
        ledger = sim.ledger
        assert ledger.ground + ledger.carried + ledger.left == pytest.approx(ledger.poured, abs=1e-11)
        assert all(np.greater_equal(ledger.dug, dug))
        dug = ledger.dug
        for body in sim.bodies.values():
            if body.payload_volume > 10 * sim.terrain.cell_size**3:
                assert 0.99 * min(densities) < body.payload_mass / body.payload_volume < 1.01 * max(densities)

        for window in sim.changes(revision):
            maps[:, window[0], window[1]] = maps_of(sim, window)
        np.testing.assert_array_equal(maps, maps_of(sim))
        assert (np.isnan(maps) == np.isnan(sim.terrain.heights())).all()
        assert np.nanmin(maps[3]) > 0.99 / (1 + max(soil.swell for soil in soils))
        assert np.nanmax(maps[3]) < 1.01 * (1 + max(soil.compaction for soil in soils))


@pytest.mark.parametrize("seed", range(60, 76))
def test_work_goes_on_bit_for_bit_through_copies_pickles_files_and_restores(seed, tmp_path):
    for original, relay in relayed(layered_site, act_or_stamp, seed, tmp_path):
        assert state_of(relay) == state_of(original)
