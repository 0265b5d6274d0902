"""./run beside a stand-in for a sourced ROS 2."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("choice", ["", "sourced"])
def test_the_node_is_refused_on_humble_before_anything_is_built(tmp_path, choice):
    (tmp_path / "rclpy").mkdir()
    (tmp_path / "rclpy/__init__.py").touch()
    (tmp_path / "tools").symlink_to(ROOT / "tools")
    (tmp_path / "run").write_bytes((ROOT / "run").read_bytes())
    humble = {"ROS_DISTRO": "humble", "AMENT_PREFIX_PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    environment = os.environ | humble | {"SOILSIM_ROS": choice}
    done = subprocess.run(
        ["bash", "run", "node"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "needs the rclpy of ROS 2 Jazzy, which python3 does not find in humble" in done.stderr
    assert not (tmp_path / ".run").exists()


def test_a_sourced_ros_keeps_its_numpy_and_frees_what_is_built_on_it():
    command = [sys.executable, ROOT / "tools/constraints.py", ROOT / "tools/requirements/lock.txt"]
    pins = [line.split("==")[:2] for line in subprocess.check_output(command, text=True).splitlines()]
    assert [version for name, version in pins if name == "numpy"] == [np.__version__]
    assert {name for name, _ in pins} & {"scipy", "rasterio", "contourpy", "ruff"} == {"ruff"}
