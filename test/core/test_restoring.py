"""Going back to an earlier state, in place."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from random_work import act, fingerprint, random_site
from worksite import Scoop, Worksite, dozer_blade, path_through, pose_of

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()


@pytest.fixture
def site():
    """In the middle of a dig."""
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=Soil.preset("loam"))
    site.move(SCOOP.dig()[:3])
    return site


@pytest.mark.parametrize("seed", range(20))
def test_random_work_goes_on_from_any_copy_as_it_did_the_first_time(seed):
    random = np.random.default_rng(seed)
    sim, copies, outcomes = random_site(random), [], []
    for turn in range(8):
        copies.append(sim.copy())
        act(sim, np.random.default_rng([seed, turn]))
        outcomes.append(fingerprint(sim))

    heights, seen = sim.heights(), sim.revision
    for turn in random.integers(8, size=8):
        sim.restore(copies[turn])
        assert fingerprint(sim) == fingerprint(copies[turn])
        act(sim, np.random.default_rng([seed, turn]))
        assert fingerprint(sim) == outcomes[turn]
        sim.check()

        for window in sim.changes(since=seen):
            heights[window] = sim.heights(window)
        seen = sim.revision
        np.testing.assert_array_equal(heights, sim.heights())


def test_a_body_reads_as_it_did(site):
    def readings():
        return site.tool.pose, site.tool.payload_volume, *site.tool.force, site.tool.work

    saved, before = site.sim.copy(), readings()
    site.move(SCOOP.cycle()[2:])
    site.sim.restore(saved)
    assert readings() == before
    assert site.sim.bodies["tool"] is site.tool


@pytest.mark.parametrize("copy", [Simulator.copy, lambda sim: pickle.loads(pickle.dumps(sim))])
def test_a_body_that_was_removed_comes_back_and_one_that_was_added_goes(site, copy):
    saved, load, bodies = copy(site.sim), site.tool.payload_volume, site.sim.bodies
    site.sim.remove_body("tool")
    usurper = site.sim.add_body("tool", dozer_blade(), Pose((0, 0, 3)))
    site.sim.restore(saved)
    assert site.tool.payload_volume == bodies["tool"].payload_volume == load > 0
    with pytest.raises(KeyError, match="removed"):
        _ = usurper.pose


def test_a_file_or_a_pickle_will_do_for_a_copy(site, tmp_path):
    site.sim.save(tmp_path / "site.soilsim")
    before, load = fingerprint(site.sim), site.tool.payload_volume
    for saved in Simulator.load(tmp_path / "site.soilsim"), pickle.loads(pickle.dumps(site.sim)):
        site.move(SCOOP.cycle()[2:])
        site.sim.restore(saved)
        assert (fingerprint(site.sim), site.tool.payload_volume) == (before, load)


def test_the_revision_rises_only_if_the_ground_is_put_back(site):
    saved, revision = site.sim.copy(), site.sim.revision
    site.sim.restore(saved)
    assert site.sim.revision == revision
    site.sim.pour((4, 4), 0.1)
    revision = site.sim.revision
    site.sim.restore(saved)
    assert site.sim.revision > revision


@pytest.mark.parametrize(
    ("terrain", "soil", "gravity", "message"),
    [
        (Terrain.flat((5, 4), 0.1), Soil(), 9.81, "another terrain"),
        (Terrain.from_heights(np.eye(40), 0.1), Soil(), 9.81, "another terrain"),
        (Terrain.flat((4, 4), 0.1), Soil(0.5), 9.81, "another soil"),
        (Terrain.flat((4, 4), 0.1), Soil(), 1.62, "or gravity"),
    ],
)
def test_a_simulator_of_another_site_is_refused(terrain, soil, gravity, message):
    sim = Simulator(Terrain.flat((4, 4), 0.1), Soil())
    sim.pour((0, 0), 0.1)
    before = fingerprint(sim)
    with pytest.raises(ValueError, match=message):
        sim.restore(Simulator(terrain, soil, gravity=gravity))
    with pytest.raises(TypeError, match="saved must be"):
        sim.restore("site.soilsim")
    assert fingerprint(sim) == before


def test_copies_on_threads_share_their_ground_and_keep_their_own_soil(site):
    saved, before = site.sim.copy(), fingerprint(site.sim)

    def rollouts(offset):
        sim, path = saved.copy(), path_through(SCOOP.dig()[2:], 0.05) + np.array([0, offset, 0, 0, 0, 0, 0])
        outcomes = set()
        for _ in range(10):
            sim.restore(saved)
            sim.follow({"tool": path})
            outcomes.add(fingerprint(sim))
        return outcomes

    offsets = [0.0, 0.1, 0.2, 0.3]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rollouts, offsets)) == [rollouts(offset) for offset in offsets]
    assert fingerprint(saved) == before


def test_two_threads_may_restore_two_simulators_from_each_other(site):
    a, b = site.sim, site.sim.copy()

    def churn(ours, theirs):
        for _ in range(100):
            ours.step({"tool": pose_of(SCOOP.dig()[3])})
            ours.restore(theirs)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(churn, (a, b), (b, a), timeout=60))
    a.check()
    b.check()


def test_a_copy_of_a_subclass_has_attributes_of_its_own():
    class Logged(Simulator):
        pass

    sim = Logged(Terrain.flat((4, 4), 0.1), Soil())
    sim.log, sim.tool = [], sim.add_body("tool", SCOOP.shape, Pose((0, 0, 2)))
    twin = sim.copy()
    sim.log.append("later")
    assert (type(twin), twin.log) == (Logged, [])
    assert twin.tool is twin.bodies["tool"]
