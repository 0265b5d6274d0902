"""The examples, run as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from soilsim_core import Simulator

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples"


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


def test_a_drive_of_limited_force_cuts_through_sand_and_stalls_in_clay(tmp_path):
    lines = run("force_limited.py", tmp_path).splitlines()
    sand, clay = ([float(number) for number in re.findall(r"[\d.]+", line)] for line in lines)
    assert sand == pytest.approx([4.1, 0.30, 5.9], rel=0.1)
    assert clay == [pytest.approx(0.65, rel=0.1), 0, 15]


def test_the_same_dig_takes_more_work_in_loam_than_in_sand_and_most_in_clay(tmp_path):
    sand, loam, clay = map(float, re.findall(r"([\d.]+) kJ", run("dig_forces.py", tmp_path)))
    assert 0 < sand < loam < clay
    assert (tmp_path / "dig_forces.png").stat().st_size > 10_000


def test_a_trench_through_loam_and_clay_ends_where_it_meets_the_rock(tmp_path):
    lines = run("strata.py", tmp_path).splitlines()
    *passes, dug = ([float(each) for each in re.findall(r"-?\d+\.\d+", line)] for line in lines)
    assert [x for _, x in passes] == pytest.approx([4, 4, 3, 2, 1, 0], abs=0.15)
    assert dug == pytest.approx([4.3, 3.1, 0], rel=0.1, abs=0.01)
    assert (tmp_path / "strata.png").stat().st_size > 5000


def test_a_batch_plans_a_full_scoop_under_the_limit_of_force(tmp_path):
    lines = run("plan_scoop.py", tmp_path).splitlines()
    guess, plan = ([float(each) for each in re.findall(r"[\d.]+", line)] for line in lines[:2])
    assert plan[0] >= 100
    assert plan[1] < guess[1] / 2
    assert plan[2] <= 35 < guess[2]


def test_three_machines_haul_spread_and_pack_a_load(tmp_path):
    pytest.importorskip("mujoco")
    output = run("earthworks.py", tmp_path)
    assert float(re.search(r"hauled ([\d.]+) t", output)[1]) == pytest.approx(4.8, rel=0.1)
    assert (tmp_path / "earthworks.png").stat().st_size > 10_000
