"""What must hold whatever the bodies do."""

import pickle

import numpy as np
import pytest
from random_work import act, extreme_work, fingerprint, random_site, random_work
from worksite import Worksite, dozer_blade


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("work", [random_work, extreme_work])
def test_soil_is_conserved_and_every_invariant_holds(work, seed):
    bodies = set()
    for sim in work(seed):
        sim.check()
        bodies |= set(sim.bodies.values())
        assert np.array_equal(np.isnan(sim.heights()), np.isnan(sim.terrain.heights()))
        ledger, soil, cell_size = sim.ledger, sim.soil, sim.terrain.cell_size
        air = sim.loose_depths() * soil.swell / (1 + soil.swell)
        ground = np.nansum(sim.heights() - air - sim.terrain.heights()) * cell_size**2
        carried = sum(body.soil_volume for body in sim.bodies.values()) / (1 + soil.swell)
        # Swelling comes in whole quanta. The site and each body hold back a part of one.
        held_back = (1 + len(bodies)) * cell_size**3 / 1024 if soil.swell else 0
        assert ledger.ground == pytest.approx(ground, abs=1e-11 + held_back)
        assert ledger.carried == pytest.approx(carried, abs=1e-11)
        assert ledger.ground + carried + ledger.left == pytest.approx(ledger.poured, abs=1e-11)
        assert all(0 <= body.payload_volume <= body.soil_volume for body in sim.bodies.values())
        assert np.nanmin(sim.loose_depths()) >= 0
        assert all(np.isfinite([*body.force, *body.torque, body.work]).all() for body in sim.bodies.values())


@pytest.mark.parametrize("seed", range(60, 70))
def test_one_seed_gives_one_result_whether_or_not_it_is_looked_at(seed):
    *_, unwatched = random_work(seed)
    for watched in random_work(seed):
        watched.check()
        assert watched.ledger.left >= 0
        assert all(body.payload_mass >= 0 for body in watched.bodies.values())
    assert fingerprint(watched) == fingerprint(unwatched)


@pytest.mark.parametrize("seed", range(100, 130))
def test_a_payload_that_was_read_before_a_change_is_found_anew(seed):
    for sim in random_work(seed):
        fresh = pickle.loads(pickle.dumps(sim))
        for name, body in sim.bodies.items():
            assert body.payload_volume == fresh.bodies[name].payload_volume


@pytest.mark.parametrize("seed", range(70, 80))
def test_a_map_that_is_patched_with_the_changes_stays_right(seed):
    heights, revision = None, 0
    for sim in random_work(seed):
        heights = sim.terrain.heights() if heights is None else heights
        changes = sim.changes(since=revision)
        assert bool(changes) == (sim.revision != revision)
        for window in changes:
            heights[window] = sim.heights(window)
        revision = sim.revision
        np.testing.assert_array_equal(heights, sim.heights())


@pytest.mark.parametrize("seed", range(80, 100))
def test_a_simulator_that_is_copied_after_every_action_goes_the_same_way(seed):
    random = np.random.default_rng(seed)
    relay = random_site(random)
    for original in random_work(seed):
        assert fingerprint(relay) == fingerprint(original)
        relay = relay.copy()
        act(relay, random)


def test_another_seed_gives_another_result():
    results = set()
    for seed in range(3):
        site = Worksite(dozer_blade(), (0, 0, -0.3, 0, 0.3, 0), seed=seed)
        site.move([(0.1, 0, -0.3, 0, 0.3, 0)])
        results.add(fingerprint(site.sim))
    assert len(results) == 3
