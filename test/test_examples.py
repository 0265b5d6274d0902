"""The examples, run as a user would run them."""

import subprocess
import sys
from pathlib import Path

import pytest

from soilsim_core import Simulator

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name, folder):
    result = subprocess.run([sys.executable, EXAMPLES / name], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_truck_is_loaded_and_tipped(tmp_path):
    run("load_truck.py", tmp_path)
    sim = Simulator.load(tmp_path / "truck.soilsim")
    tip = sim.heights(sim.terrain.window((-7, -6, -1.5, 0)))
    assert tip.sum() * sim.terrain.cell_size**2 == pytest.approx(3.3, abs=0.3)
    assert sim.ledger.carried == 0
    assert (tmp_path / "truck.png").stat().st_size > 10_000
