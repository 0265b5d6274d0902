"""The tutorial from a public URDF to a driven machine, by the page's own code."""

import re

import pytest

pytest.importorskip("mujoco")

from markdown_pages import code_blocks

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.config.parameters import read_settings

PAGE = "docs/tutorials/driving.md"
SCRIPT = "\n".join(code_blocks(PAGE, "python"))


@pytest.fixture(autouse=True)
def _with_the_urdf(shared, tmp_path):
    (tmp_path / "zx200_description").symlink_to(shared / "data/machines/zx200_description")


def test_it_prints_what_the_page_says_and_the_parameters_give_the_same_machine(tmp_path, capsys):
    exec(SCRIPT, names := {})
    assert re.findall(r"[\d.]+ [mt]", capsys.readouterr().out) == re.findall(r"# ([\d.]+ [mt])", SCRIPT)
    (tmp_path / "zx200.yaml").write_text(*code_blocks(PAGE, "yaml"), encoding="utf-8")
    model = read_settings(values_for("/soilsim", tmp_path / "zx200.yaml")).machines["zx200"].model
    assert repr(model.links) == repr(names["model"].links)


def test_on_rock_it_only_scratches_and_lifts_its_front():
    exec(SCRIPT.replace('"loam"', '"rock"').replace("in postures:", "in postures[:2]:"), names := {})
    assert names["fleet"].sim.ledger.dug[0] < 0.02
    assert names["zx200"].pose.orientation[1] < -0.01
