import subprocess
import sys


def test_every_figure_of_the_fidelity_yardstick_holds(shared):
    result = subprocess.run(
        [sys.executable, "-B", shared / "yardstick/fidelity.py"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
