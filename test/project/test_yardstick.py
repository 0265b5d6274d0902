import subprocess
import sys

import pytest


@pytest.mark.parametrize("script", ["fidelity.py", "physics.py"])
def test_every_figure_of_the_yardstick_holds(shared, script):
    result = subprocess.run(
        [sys.executable, "-B", shared / "yardstick" / script], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
