"""Terrain made in memory: its grid, its windows, and what is kept of it in a save."""

import copy
import json
import pickle
import resource

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from soilsim_core import Terrain
from soilsim_core._sites.relief import ABYSS

NAN = np.nan


def rough():
    heights = np.random.default_rng(0).uniform(1200, 1230, (300, 270))
    heights[:260, :260] = NAN
    return heights, Terrain.from_heights(heights, 0.05, center=(512345.678, 5390000.123))


def test_heights_are_kept_to_half_a_quantum_with_their_holes():
    heights, terrain = rough()
    assert_allclose(terrain.heights(), heights, rtol=0, atol=0.05 / 2048 + 1e-12)
    assert_array_equal(terrain.heights(np.s_[250:280, 3:]), terrain.heights()[250:280, 3:])


def test_masked_cells_are_holes():
    terrain = Terrain.from_heights(np.ma.masked_equal([[1, 7], [3, 4]], 7), 1.0)
    assert_array_equal(terrain.heights(), [[1, NAN], [3, 4]])


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ((-0.3, -0.1, 0.3, 0.1), np.s_[7:13, 4:6]),
        ((-0.31, -0.01, 0.31, 0.01), np.s_[6:14, 4:6]),
        ((-9, -9, 9, 9), np.s_[0:20, 0:10]),
        ((0.05, 0, 0.05, 0), np.s_[10:11, 5:6]),
        ((1, 0.5, 1, 0.5), np.s_[19:20, 9:10]),
        ((2, -9, 3, -8), np.s_[20:20, 0:0]),
    ],
)
def test_a_window_has_the_cells_that_its_bounds_reach_into(bounds, expected):
    assert Terrain.flat((2, 1), 0.1).window(bounds) == expected


@pytest.mark.parametrize(
    "clone",
    [
        copy.deepcopy,
        lambda terrain: pickle.loads(pickle.dumps(terrain)),
        lambda terrain: terrain._with_levels(terrain._relief.levels.copy()),
        lambda terrain: Terrain._restore(
            json.loads(json.dumps(terrain._description())), terrain._relief.levels
        ),
    ],
)
def test_a_copy_is_exact(clone):
    _, terrain = rough()
    other = clone(terrain)
    assert_array_equal(other.heights(), terrain.heights())
    assert other._description() == terrain._description()
    assert (other._relief.lowest, other._relief.highest) == (terrain._relief.lowest, terrain._relief.highest)
    assert not other._relief.levels.flags.writeable


def test_a_flat_site_stays_small_in_a_copy():
    terrain = Terrain.flat((800, 800), 0.05)
    assert len(pickle.dumps(terrain)) < 1000
    assert copy.deepcopy(terrain)._relief.is_flat
    assert Terrain._restore(terrain._description(), None)._relief.is_flat


@pytest.mark.parametrize(
    ("change", "levels", "message"),
    [
        ({"shape": [2.5, 2]}, None, "damaged"),
        ({"center": None}, None, "damaged"),
        ({"crs": 4}, None, "damaged"),
        ({"datum": 1.0}, None, "damaged"),
        ({"shape": [10**6, 2]}, None, "65,536 a side"),
        ({}, np.zeros((2, 3), np.int32), "must be int32 of shape"),
        ({}, np.full((2, 2), 2**29, np.int32), "within 268,435,456"),
        ({}, np.full((2, 2), ABYSS, np.int32), "no ground"),
    ],
)
def test_a_damaged_description_is_refused(change, levels, message):
    with pytest.raises(ValueError, match=message):
        Terrain._restore(Terrain.flat((2, 2), 1)._description() | change, levels)


def test_an_export_keeps_the_permissions_of_the_file_that_it_replaces(tmp_path):
    path = tmp_path / "site.npy"
    path.touch(mode=0o600)
    Terrain.flat((1, 1), 0.5).save(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_export_does_not_replace_a_folder(tmp_path):
    (tmp_path / "site.npy").mkdir()
    with pytest.raises(IsADirectoryError, match=r"site\.npy: it is a folder"):
        Terrain.flat((1, 1), 0.5).save(tmp_path / "site.npy")


def test_points_in_degrees_are_refused():
    with pytest.raises(ValueError, match=r"seem to be degrees, near \(140.1, 36.1\)"):
        Terrain.from_points([(140.1, 36.1, 5), (140.102, 36.1, 5), (140.1, 36.102, 6)])


def test_a_folder_and_a_lone_class_are_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="it is a folder"):
        Terrain.load(tmp_path)
    with pytest.raises(TypeError, match="classes must be a list"):
        Terrain.load("site.las", classes=2)


@pytest.mark.parametrize("name", ["site.tif", "site.npy"])
@pytest.mark.parametrize(("cells", "room"), [(20, 0.05), (20, 0.99), (300, 0.5), (300, 0.99)])
def test_an_export_that_runs_out_of_room_fails_and_keeps_the_old_file(tmp_path, name, cells, room):
    terrain = Terrain.from_heights(np.random.default_rng(0).random((cells, cells)), 1)
    terrain.save(path := tmp_path / name)
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room * len(old)), limits[1]))
    try:
        with pytest.raises(OSError, match=r"disk full|too large"):
            terrain.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == old


def test_a_folder_that_cannot_be_written_to_is_blamed_on_the_export(tmp_path, monkeypatch):
    def refuse(path, mode):
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr("os.mkdir", refuse)  # root may write anywhere
    with pytest.raises(PermissionError, match=r"site\.npy"):
        Terrain.flat((1, 1), 0.5).save(tmp_path / "site.npy")
