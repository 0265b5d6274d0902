"""Running out of memory raises MemoryError, and a simulator is then as it was, or says it is unusable."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a limit on the address space"),
]
TESTS = Path(__file__).parents[1]


def outcomes(call, folder):
    pytest.importorskip("trimesh")  # for the program
    paths = [str(TESTS.parent / "benchmarks"), *filter(None, [os.environ.get("PYTHONPATH")])]
    result = subprocess.run(
        [sys.executable, TESTS / "support/short_of_memory.py", call, "1.5"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


@pytest.mark.parametrize("call", ["step", "follow", "pour", "teleport", "add_body", "remove_body"])
def test_a_change_that_is_cut_short_makes_only_that_simulator_unusable(call, tmp_path):
    assert outcomes(call, tmp_path) >= {"unusable", "done"}


@pytest.mark.parametrize("call", ["new", "copy", "pickle", "save", "load", "readers", "check"])
def test_other_calls_change_nothing(call, tmp_path):
    assert outcomes(call, tmp_path) == {"unchanged", "done"}
