"""`colcon test` must run after `rosdep install`, which leaves some libraries to pip."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP_ONLY = ["trimesh", "rosbags", "laspy", "pypcd4", "mujoco", "viser", "gymnasium", "ray"]
WITHOUT_THEM = (
    f"import sys; sys.modules.update(dict.fromkeys({PIP_ONLY})); import pytest; sys.exit(pytest.main())"
)


def test_they_are_those_that_the_guide_leaves_to_pip():
    guide = (ROOT / "docs/guides/node.md").read_text(encoding="utf-8")
    table = guide.partition("| package | for |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)", table, re.MULTILINE) == PIP_ONLY


@pytest.mark.slow
def test_the_tests_are_collected_without_them(tmp_path):
    command = [sys.executable, "-c", WITHOUT_THEM, "--collect-only", "-qq", "-p", "no:cacheprovider"]
    result = subprocess.run([*command, ROOT / "test"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "could not import 'trimesh'" in result.stdout
