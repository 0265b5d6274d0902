"""Saving, loading, copying and pickling."""

import copy
import functools
import hashlib
import json
import pickle
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from random_work import act, fingerprint, random_site
from worksite import Scoop, Worksite, path_through

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
CYCLE = path_through(SCOOP.cycle(), 0.013)


def through_a_file(sim, folder):
    sim.save(folder / "site.soilsim")
    return Simulator.load(folder / "site.soilsim")


WAYS = {
    "file": through_a_file,
    "copy": lambda sim, _: sim.copy(),
    "copy.copy": lambda sim, _: copy.copy(sim),
    "deepcopy": lambda sim, _: copy.deepcopy(sim),
    "pickle": lambda sim, _: pickle.loads(pickle.dumps(sim)),
}


@pytest.fixture
def saved(tmp_path):
    sim = Simulator(Terrain.from_heights(np.arange(100.0).reshape(10, 10) / 100, 0.25), Soil())
    sim.add_body("bucket", SCOOP.shape, Pose((0, 0, 1)))
    sim.save(tmp_path / "site.soilsim")
    return tmp_path / "site.soilsim"


def rewrite(path, name, edit):
    with zipfile.ZipFile(path) as archive:
        entries = {each: archive.read(each) for each in archive.namelist()}
    entries[name] = edit(entries[name])
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in entries.items():
            archive.writestr(each, content)


@pytest.mark.parametrize("way", WAYS)
def test_a_work_cycle_goes_on_bit_for_bit_from_anywhere(way, tmp_path):
    original = Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim
    relay = WAYS[way](original, tmp_path)
    for leg in np.array_split(CYCLE, 25):
        original.follow({"tool": leg})
        relay.follow({"tool": leg})
        relay = WAYS[way](relay, tmp_path)
        assert fingerprint(relay) == fingerprint(original)


@pytest.mark.parametrize("seed", range(8))
def test_random_work_goes_on_bit_for_bit_through_files(seed, tmp_path):
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    original, relay = random_site(ours), random_site(theirs)
    for _ in range(12):
        relay = through_a_file(relay, tmp_path)
        act(original, ours)
        act(relay, theirs)
        assert fingerprint(relay) == fingerprint(original)


def test_a_copy_shares_the_terrain_and_none_of_the_soil():
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    twin = site.sim.copy()
    site.move(SCOOP.dig())
    assert twin.terrain is site.sim.terrain
    assert not twin.heights().any()
    assert twin.bodies["tool"].payload_volume == 0


def test_an_object_that_holds_a_simulator_and_its_body_pickles():
    site = pickle.loads(pickle.dumps(Worksite(SCOOP.shape, SCOOP.dig()[0])))
    assert site.move(SCOOP.dig()) == site.sim.ledger.carried > 0
    assert site.sim.bodies["tool"] is site.tool


@pytest.mark.parametrize("name", ["array", "ковш/1", '"', ""])
def test_names_shapes_and_soil_come_back(name, tmp_path):
    sim = Simulator(Terrain.flat((800, 800), 0.05, center=(5e5, 5.39e6)), Soil(0.71))
    pose = Pose((5e5 + 0.1, 5.39e6, 3), (0.1, 0.2, 0.3, 0.9))
    sim.add_body(name, SCOOP.shape, pose)
    loaded = through_a_file(sim, tmp_path)
    assert (loaded.soil, loaded.terrain.bounds, loaded.bodies[name].pose) == (
        sim.soil,
        sim.terrain.bounds,
        pose,
    )
    assert np.array_equal(loaded.bodies[name].shape.vertices, SCOOP.shape.vertices)
    assert (tmp_path / "site.soilsim").stat().st_size < 20_000


def test_a_file_in_format_1_opens_whole_and_goes_on():
    sim = Simulator.load(Path(__file__).with_name("saved") / "format-1.soilsim")
    heights = np.nan_to_num(sim.heights(), nan=-99)
    assert hashlib.sha256(heights.tobytes()).hexdigest()[:16] == "4d845bfe046db749"
    assert (sim.soil, sim.terrain.origin) == (Soil(0.65), (500_000, 5_390_000, 540))
    loads = {name: body.soil_volume for name, body in sim.bodies.items()}
    assert loads == {"bed": 0.2999992370605469, "bucket": 0.7083168029785156}
    sim.follow({"bucket": path_through(SCOOP.dig()[2:], 0.02)})
    sim.check()
    assert sim.bodies["bucket"].payload_volume > 0.8 * SCOOP.struck


def test_a_file_in_format_2_opens_whole_and_goes_on():
    sim = Simulator.load(Path(__file__).with_name("saved") / "format-2.soilsim")
    layers = np.nan_to_num([sim.heights(), sim.loose_depths()], nan=-99)
    assert hashlib.sha256(layers.tobytes()).hexdigest()[:16] == "9194bccafd2ae170"
    assert (sim.soil, sim.gravity) == (Soil(0.65, 1700, 0.5, 900, 0.25, 0.2), 3.71)
    bed, bucket = sim.bodies.values()
    assert (bed.soil_volume, bucket.soil_volume) == pytest.approx((0.3, 0.746173828))
    assert (*bucket.force, bucket.work) == pytest.approx((-1848.9873, 0.0000, -4312.9816, 26641.484))
    sim.follow({"bucket": path_through(SCOOP.dig()[2:], 0.02)})
    sim.check()
    assert bucket.payload_volume > 0.8 * SCOOP.struck


def test_a_file_in_format_3_opens_whole_and_goes_on():
    sim = Simulator.load(Path(__file__).with_name("saved") / "format-3.soilsim")
    before = sim.heights(), sim.loose_depths()
    assert hashlib.sha256(np.array(before).tobytes()).hexdigest()[:16] == "1d6c19693b20a643"
    bucket, blade = sim.bodies.values()
    assert (bucket.pose.position[2], bucket.payload_volume) == pytest.approx((-3, 0.487387695))
    assert (*blade.force, blade.work) == pytest.approx((-3877.0077, 0, -2889.6373, 8577.6084))
    sim.teleport({"bucket": Pose((0, 0, 3), bucket.pose.orientation)})
    sim.check()
    assert np.array_equal((sim.heights(), sim.loose_depths()), before)
    assert bucket.payload_volume == pytest.approx(0.487387695)


def test_a_file_in_format_4_opens_whole_and_goes_on():
    sim = Simulator.load(Path(__file__).with_name("saved") / "format-4.soilsim")
    maps = np.round([sim.heights(), sim.loose_depths(), sim.materials(), sim.compaction()], 6)
    assert hashlib.sha256(maps.tobytes()).hexdigest()[:16] == "a14412245b71bc24"
    assert [(stratum.soil.density, stratum.depth) for stratum in sim.strata] == [(1950, 0.15), (2600, None)]
    bucket, foot = sim.bodies.values()
    assert sim.ledger.dug == pytest.approx((0.568251, 0.485457, 0.0))
    assert (*bucket.force, bucket.payload_mass, foot.force[2]) == pytest.approx(
        (-49330.06, 0.0, 10878.09, 345.79, 149735.23), abs=0.01
    )
    sim.follow({"bucket": path_through(SCOOP.dig()[2:], 0.02)})
    sim.check()
    assert bucket.payload_volume > 0.8 * SCOOP.struck


@pytest.mark.parametrize("way", WAYS)
def test_another_thread_may_add_and_remove_bodies_meanwhile(way, tmp_path):
    sim, is_over = Worksite(SCOOP.shape, SCOOP.dig()[0]).sim, Event()

    def come_and_go():
        while not is_over.is_set():
            for name in "abc":
                sim.add_body(name, SCOOP.shape, Pose((0, 0, 2 * ord(name))))
            for name in "bac":
                sim.remove_body(name)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(come_and_go)
        try:
            twins = [WAYS[way](sim, tmp_path) for _ in range(40)]
        finally:
            is_over.set()
            sys.setswitchinterval(interval)
        changing.result()
    for twin in twins:
        for name in "abc":
            if name in twin.bodies:
                assert twin.bodies[name].pose.position[2] == 2 * ord(name)
            else:
                twin.add_body(name, SCOOP.shape, Pose((0, 0, 9)))


def test_a_body_that_comes_or_goes_in_the_middle_of_a_pickle_is_wholly_in_it_or_out_of_it():
    sim = Worksite(SCOOP.shape, SCOOP.dig()[0]).sim

    class Interrupted(pickle.Pickler):
        def persistent_id(self, each):
            if each is sim.terrain and "tool" in sim.bodies:
                sim.remove_body("tool")
                sim.add_body("new", SCOOP.shape, Pose((0, 0, 5)))

    Interrupted(file := BytesIO()).dump(sim)
    twin = pickle.loads(file.getvalue())
    assert {name: body.pose for name, body in twin.bodies.items()} == {"new": Pose((0, 0, 5))}


def test_any_wrong_byte_is_refused_or_harmless(saved):
    content, expected = saved.read_bytes(), fingerprint(Simulator.load(saved))
    refusals = []
    for position in range(0, len(content), 7):
        saved.write_bytes(content[:position] + bytes([content[position] ^ 0x41]) + content[position + 1 :])
        try:
            assert fingerprint(Simulator.load(saved)) == expected
        except ValueError as error:
            refusals.append(str(error))
    assert len(refusals) > len(content) / 14
    assert all("site.soilsim is damaged" in refusal for refusal in refusals)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_file_that_is_cut_short_is_refused(saved, share):
    saved.write_bytes(saved.read_bytes()[: int(share * saved.stat().st_size)])
    with pytest.raises(ValueError, match="is damaged, or is not a saved simulator"):
        Simulator.load(saved)


def test_a_newer_file_is_refused(saved):
    rewrite(saved, "soilsim-version", lambda version: str(int(version) + 1))
    with pytest.raises(ValueError, match="upgrade soilsim"):
        Simulator.load(saved)


def test_a_file_whose_books_do_not_balance_is_refused(saved):
    def pour_more(text):
        state = json.loads(text)
        state["engine"]["site"]["poured"] += 1
        return json.dumps(state)

    rewrite(saved, "state.json", pour_more)
    with pytest.raises(ValueError, match="is damaged: the ledger is out"):
        Simulator.load(saved)


@pytest.mark.parametrize("value", [float("nan"), 1e300, 1e9])
@pytest.mark.parametrize("where", ["pose orientation w", "pose position z", "footprint frame origin x"])
def test_a_file_with_a_wild_pose_is_refused(where, value, tmp_path):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    site.move(SCOOP.dig()[:3])
    site.sim.save(path := tmp_path / "site.soilsim")

    def spoil(text):
        state, (*keys, last) = json.loads(text), where.split()
        functools.reduce(dict.get, keys, state["engine"]["bodies"][0])[last] = value
        return json.dumps(state)

    rewrite(path, "state.json", spoil)
    with pytest.raises(ValueError, match="is damaged: there is a fault in its"):
        Simulator.load(path)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(saved, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError("No space left on device")

    content, sim = saved.read_bytes(), Simulator(Terrain.flat((1, 1), 0.1), Soil())
    with pytest.raises(FileExistsError):
        sim.save(saved, overwrite=False)
    monkeypatch.setattr(np, "save", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        sim.save(saved)
    assert saved.read_bytes() == content
    assert list(saved.parent.iterdir()) == [saved]
