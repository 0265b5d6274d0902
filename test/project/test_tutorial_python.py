"""The Python tutorial's own code, run as a reader would run it."""

import re
import shutil
import subprocess
import sys

import pytest
from markdown_pages import ROOT, code_blocks

from soilsim_core import Simulator, Terrain

PAGE = "docs/tutorials/python.md"
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def test_the_tutorial_digs_its_trench_and_prints_what_the_page_shows(tmp_path):
    shutil.copytree(ROOT / "examples" / "trench", tmp_path, dirs_exist_ok=True)
    (tmp_path / "dig.py").write_text("\n".join(code_blocks(PAGE, "python")), encoding="utf-8")
    result = subprocess.run([sys.executable, "dig.py"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")

    shown = "".join(code_blocks(PAGE, "text"))
    assert NUMBER.split(result.stdout) == NUMBER.split(shown)
    printed, expected = (
        [float(number) for number in NUMBER.findall(text)] for text in (result.stdout, shown)
    )
    assert printed == pytest.approx(expected, rel=0.1, abs=0.03)
    assert float(re.search(r"(\d+) kN", result.stdout)[1]) < 80  # well within a 20-tonne excavator

    sim = Simulator.load(tmp_path / "dug.soilsim")
    sim.check()
    assert (Terrain.load(tmp_path / "dug.tif", origin=sim.terrain.origin).heights() == sim.heights()).all()
    assert (tmp_path / "trench.png").stat().st_size > 10_000
