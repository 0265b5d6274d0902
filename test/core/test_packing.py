"""Large sheets of levels, as a save packs them."""

import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from soilsim_core import Simulator, Soil, Terrain
from soilsim_core._saves.packing import pack, unpack
from soilsim_core._sites.relief import ABYSS


@pytest.mark.parametrize("shape", [(1, 1), (1, 33), (70, 1), (32, 32), (45, 67), (5, 4, 31)])
@pytest.mark.parametrize("bits", [0, 1, 7, 20, 31])
def test_any_numbers_come_back_whole(shape, bits):
    random = np.random.default_rng(bits)
    levels = random.integers(-(2**bits), 2**bits, shape).astype(np.int32)
    levels[random.random(shape) < 0.2] = ABYSS
    for each in (levels, levels.T, levels[::-1], np.broadcast_to(levels.flat[0], shape)):
        assert_array_equal(unpack(**pack(each)), each, strict=True)


@pytest.fixture
def survey():
    x = np.arange(400) * 0.05
    heights = 300 + np.outer(np.sin(x / 3), np.sin(x[:300] / 2))
    heights[np.random.default_rng(0).random(heights.shape) < 0.05] = np.nan
    return Simulator(Terrain.from_heights(heights, 0.05), Soil())


def test_a_smooth_survey_with_holes_takes_about_a_byte_a_cell(survey, tmp_path):
    survey.save(tmp_path / "a.soilsim")
    assert (tmp_path / "a.soilsim").stat().st_size < survey.heights().size
    assert_array_equal(Simulator.load(tmp_path / "a.soilsim").heights(), survey.heights())


@pytest.mark.parametrize(
    "edit",
    [
        lambda packed: packed.update(shape=[4000, 300]),
        lambda packed: packed.update(shape=[-400, -300]),
        lambda packed: packed.update(shape=[400.0, 300]),
        lambda packed: packed.update(shape=[]),
        lambda packed: packed.update(words=packed["holes"]),
        lambda packed: packed.update(holes=packed["words"]),
        lambda packed: packed.update(widths=packed["holes"]),
        lambda packed: packed.update(words=None),
        lambda packed: packed.update(holes=None),
        lambda packed: packed.pop("widths"),
    ],
)
def test_packed_levels_that_do_not_fit_together_are_refused(survey, tmp_path, edit):
    survey.save(tmp_path / "a.soilsim")
    with (
        zipfile.ZipFile(tmp_path / "a.soilsim") as whole,
        zipfile.ZipFile(tmp_path / "b.soilsim", "w") as damaged,
    ):
        state = json.loads(whole.read("state.json"))
        edit(state["levels"]["packed"])
        for name in whole.namelist():
            damaged.writestr(name, json.dumps(state) if name == "state.json" else whole.read(name))
    with pytest.raises(ValueError, match=r"b\.soilsim is damaged"):
        Simulator.load(tmp_path / "b.soilsim")
