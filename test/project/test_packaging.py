import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

ROOT = Path(__file__).parents[2]

POUR = """
import soilsim_core as core
sim = core.Simulator(core.Terrain.flat((4, 4), 0.1), core.Soil())
sim.pour((0, 0), 0.5)
print(core.__file__, round(sim.ledger.ground, 6), sep="\\n")
"""


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "install", "log", "dist"))
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    [wheel] = (source / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)

    environment = os.environ | {"PYTHONPATH": str(installed)}
    output = subprocess.check_output([sys.executable, "-c", POUR], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == [str(installed / "soilsim_core/__init__.py"), "0.5"]
    assert (installed / "soilsim_core/py.typed").exists()

    [metadata] = installed.glob("*.dist-info")
    [command] = Distribution.at(metadata).entry_points.select(group="console_scripts", name="soilsim")
    script = f"import {command.module} as module; print(module.__file__); module.{command.attr}()"
    output = subprocess.check_output(
        [sys.executable, "-c", script, "replay", "--help"], cwd=tmp_path, env=environment, text=True
    )
    assert output.startswith(str(installed))
    assert "usage: soilsim replay" in output
