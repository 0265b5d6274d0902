"""The package as pip would install it."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest

import soilsim_core

ROOT = Path(__file__).parents[2]

POUR = """
import soilsim_core as core
sim = core.Simulator(core.Terrain.flat((4, 4), 0.1), core.Soil())
sim.pour((0, 0), 0.5)
print(core.__file__, round(sim.ledger.ground, 6), sep="\\n")
"""


def lend_compiled_modules(source):
    """Put the compiled modules where setuptools would, so that they are translated but not compiled."""
    built = Path(soilsim_core.__file__).parents[1]
    library = source / f"build/lib.{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
    for module in built.glob(f"soilsim_*/**/*{sysconfig.get_config_var('EXT_SUFFIX')}"):
        (copy := library / module.relative_to(built)).parent.mkdir(parents=True, exist_ok=True)
        os.utime(shutil.copy(module, copy), (time.time() + 3600,) * 2)


@pytest.mark.slow
def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    checkout, installed = tmp_path / "checkout", tmp_path / "installed"
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "build", "install", "log", "dist"))
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--sdist", checkout], check=True)
    subprocess.run(["tar", "-xf", *(checkout / "dist").glob("*.tar.gz")], cwd=tmp_path, check=True)
    [source] = tmp_path.glob("soilsim-*")
    lend_compiled_modules(source)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--wheel", source], check=True)
    assert not list(source.rglob("*.o"))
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
