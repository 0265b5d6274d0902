"""A batch, against simulators that are stepped one at a time."""

import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest
from markdown_pages import code_blocks

from soilsim_core import Batch, Bucket, Pose, Simulator, Soil, Stratum, Terrain, Wheel

COUNT, ROWS = 12, 30
BUCKET = Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2)


@pytest.fixture
def sim():
    strata = [Stratum(Soil.preset("clay"), depth=0.15)]
    sim = Simulator(Terrain.flat((10.0, 8.0), 0.1), Soil.preset("loam"), seed=3, strata=strata)
    sim.add_body("wheel", Wheel(0.5, 0.4), Pose((-2, 3, 0.5)))
    sim.add_body("bucket", BUCKET, Pose((-2, 0, 1.2)))
    return sim


@pytest.fixture
def paths():
    """Their quaternions are not of unit length, and the names not in the bodies' order."""
    random, share = np.random.default_rng(0), np.linspace(0, 1, ROWS)
    bucket, wheel = np.zeros((2, COUNT, ROWS, 7))
    bucket[..., 0] = wheel[..., 0] = 3 * share - 2
    bucket[..., 2] = 1.2 - random.uniform(0.3, 0.7, (COUNT, 1)) * np.sin(2.6 * share)
    bucket[..., 4], bucket[..., 5] = -0.3 * share**3, random.normal(0, 0.1, (COUNT, 1)) * share
    wheel[..., 1], wheel[..., 2] = 3, random.uniform(0.45, 0.5, (COUNT, 1))
    bucket[..., 6] = wheel[..., 6] = 1
    return {"bucket": bucket, "wheel": wheel}


def state(sim):
    bodies = [(each.pose, each.work, each.payload_mass, each.force.tobytes()) for each in sim.bodies.values()]
    return sim.heights().tobytes(), sim.ledger, bodies


def alone(sim, paths):
    twins = [sim.copy() for _ in range(COUNT)]
    return twins, [
        twin.follow({name: path[k] for name, path in paths.items()}, record=True)
        for k, twin in enumerate(twins)
    ]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_each_copy_follows_as_it_would_alone(sim, paths, threads):
    batch, before = Batch(sim, COUNT, threads), state(sim)
    recorded, (twins, recordings) = batch.follow(paths, record=True), alone(sim, paths)
    assert [state(each) for each in batch] == [state(each) for each in twins]
    assert len({state(each)[0] for each in batch}) == COUNT
    for name in paths:
        expected = zip(*(astuple(each[name]) for each in recordings), strict=True)
        assert all(map(np.array_equal, astuple(recorded[name]), expected))
    assert state(sim) == before
    batch[-1].check()


@pytest.mark.parametrize("threads", [1, 3])
def test_steps_and_readings_are_those_of_single_simulators(sim, paths, threads):
    batch, twins = Batch(sim, COUNT, threads), [sim.copy() for _ in range(COUNT)]
    for rows in paths["bucket"].transpose(1, 0, 2)[::3]:
        batch.step({"bucket": rows})
        for twin, row in zip(twins, rows, strict=True):
            twin.step({"bucket": Pose(row[:3], row[3:])})
        ours, theirs = batch.bodies["bucket"], [twin.bodies["bucket"] for twin in twins]
        for reading in "payload_volume", "payload_mass", "force", "torque", "work":
            assert np.array_equal(getattr(ours, reading), [getattr(each, reading) for each in theirs])
        assert np.array_equal(ours.pose, [each.pose.position + each.pose.orientation for each in theirs])
        assert np.array_equal(ours.height_map((8, 6), 0.3), [each.height_map((8, 6), 0.3) for each in theirs])
    assert ours.payload_volume.mean() > 0.3


@pytest.mark.parametrize("which", [[1, 4], np.isin(np.arange(COUNT), [1, 4]), [4, -11]])
def test_a_subset_is_reset_in_place_and_goes_the_same_way_again(sim, paths, which):
    batch = Batch(sim, COUNT)
    kept, body = batch[4], batch[4].bodies["bucket"]
    batch.follow(paths)
    worked = [state(each) for each in batch]
    batch.reset([])
    batch.reset(which)
    assert [state(each) for each in batch] == [state(sim) if k in (1, 4) else worked[k] for k in range(COUNT)]
    assert (batch[4], body.payload_volume) == (kept, 0)
    batch.reset()
    batch.follow(paths)
    assert [state(each) for each in batch] == worked
    batch.reset(saved=batch[7])
    assert [state(each) for each in batch] == [worked[7]] * COUNT


def test_copies_are_put_at_their_own_starts(sim, paths):
    batch = Batch(sim, COUNT)
    batch.teleport({"wheel": paths["wheel"][:, -1]})
    batch.step({})
    assert np.array_equal(batch.bodies["wheel"].pose, paths["wheel"][:, -1])
    assert batch[0].heights()[:40].min() == 0


@pytest.mark.parametrize("call", ["step", "teleport", "follow"])
@pytest.mark.parametrize(
    ("columns", "value", "message"),
    [
        (0, np.nan, "must be finite"),
        (1, 1e13, "must be from"),
        (slice(3, 7), 0, "zero quaternion"),
        (2, -200, "below"),
    ],
)
def test_a_bad_row_is_refused_by_its_index_and_nothing_moves(sim, paths, call, columns, value, message):
    batch = Batch(sim, COUNT)
    paths["wheel"][9, 20, columns] = value
    given = paths if call == "follow" else {name: path[:, 20] for name, path in paths.items()}
    with pytest.raises(ValueError, match=rf"(row|copy) 9\b.*'wheel'.*{message}"):
        getattr(batch, call)(given)
    assert [state(each) for each in batch] == [state(sim)] * COUNT


def test_other_bad_calls_are_refused_and_nothing_moves(sim, paths):
    batch = Batch(sim, COUNT)
    batch[5].remove_body("wheel")
    batch[6].remove_body("wheel")
    for call, error, message in [
        (lambda: batch.follow(paths), KeyError, "copy 5: there is no body named 'wheel'"),
        (lambda: batch.follow({"cab": paths["bucket"]}), KeyError, "no body named 'cab'"),
        (lambda: batch.step({"bucket": paths["bucket"][1:, 0]}), ValueError, r"shape \(12, 7\)"),
        (lambda: batch.follow({"bucket": paths["bucket"][0]}), ValueError, r"shape \(12, rows, 7\)"),
        (lambda: batch.follow(paths | {"wheel": paths["wheel"][:, 1:]}), ValueError, "same number of rows"),
        (lambda: batch.step({"bucket": [[1] * 7] * 4 + [[1] * 6] * 8}), ValueError, "row 4 has 6 items"),
        (lambda: batch.reset([0, COUNT]), IndexError, "12"),
        (lambda: batch.reset([0.5]), TypeError, "whole numbers"),
        (lambda: batch[COUNT], IndexError, "no copy 12"),
        (lambda: Batch(sim, 0), ValueError, "count"),
        (lambda: Batch(sim, 10**9), ValueError, "count"),
        (lambda: Batch(sim, 2, threads=0), ValueError, "threads"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert (batch.bodies["bucket"].pose[:, 0] == -2).all()
    batch.reset(5)
    batch[6].add_body("wheel", Wheel(0.5, 0.4), Pose((-2, 3, 0.5)))
    with pytest.raises(ValueError, match="copy 6 has had its bodies added in another order"):
        batch.follow(paths)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_signal_stops_it_with_the_soil_at_rest(sim, paths, threads):
    batch = Batch(sim, COUNT, threads)

    def interrupt(*_):
        with pytest.raises(RuntimeError, match="while its batch works"):
            batch[0].heights()
        raise KeyboardInterrupt

    endless = {"bucket": np.tile(paths["bucket"], (1, 2000, 1))}
    before = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
        with pytest.raises(KeyboardInterrupt):
            batch.follow(endless)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    batch.follow(paths)
    for each in batch:
        each.check()


def test_it_may_be_read_on_one_thread_while_it_is_stepped_on_another(sim, paths):
    batch = Batch(sim, COUNT, 2)
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(lambda: [batch.step({"bucket": paths["bucket"][:, k]}) for k in range(ROWS)])
        while not stepping.done():
            assert np.ptp(batch.bodies["bucket"].pose[:, 0]) == 0
            batch[3].check()
    assert len(stepping.result()) == ROWS


def test_a_pickled_one_takes_its_locks_in_the_order_that_a_restore_does(sim):
    batch = pickle.loads(pickle.dumps(Batch(sim, 64, 1)))
    reader = threading.Thread(target=lambda: [batch.bodies["bucket"].pose for _ in range(3000)], daemon=True)
    resetter = threading.Thread(
        target=lambda: [batch.reset(saved=batch[k % 64]) for k in range(200)], daemon=True
    )
    for thread in reader, resetter:
        thread.start()
    for thread in reader, resetter:
        thread.join(60)
        assert not thread.is_alive()


def test_the_guide_runs(capsys):
    exec(*code_blocks("docs/guides/planning.md", "python"), {})
    assert capsys.readouterr().out == "(256,) (256, 3) (256, 32, 32)\n"


def followed(batch, paths):
    batch.follow(paths)
    return [state(each) for each in batch]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_goes_on_the_same_from_a_pickle_and_in_a_forked_process(sim, paths):
    batch = Batch(sim, COUNT, 2)
    batch.step({"bucket": paths["bucket"][:, 10]})
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked = pool.apply_async(followed, (batch, paths)).get(60)
    assert followed(pickle.loads(pickle.dumps(batch)), paths) == forked == followed(batch, paths)
