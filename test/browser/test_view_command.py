import subprocess
import sys
from pathlib import Path

import pytest

from soilsim_core import Simulator, Soil, Terrain
from soilsim_ros.cli.main import run

SAVED = Path(__file__).parents[1] / "core/saved"
EXTRAS = ["viser", "mujoco", "rasterio", "trimesh", "scipy", "rosbags", "matplotlib", "yaml", "rclpy"]


def without_extras(folder, *arguments):
    script = f"import sys; sys.modules.update(dict.fromkeys({EXTRAS})); import soilsim_ros.cli.__main__"
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=folder, capture_output=True, text=True
    )


def test_the_help_needs_no_extra(tmp_path):
    done = without_extras(tmp_path, "--help")
    assert done.returncode == 0
    assert all(name in done.stdout for name in ("drive", "view", "replay"))


@pytest.mark.parametrize("arguments", [["drive"], ["view", "site.tif"]])
def test_the_missing_extra_is_named(tmp_path, arguments):
    done = without_extras(tmp_path, *arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "pip install '.[view]'" in line) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("view absent.tif", "absent.tif"),
        ("view absent.soilsim", "absent.soilsim"),
        ("view torn.soilsim", "torn.soilsim"),
        ("view site.tif --cell-size -1", "cell_size"),
        ("view site.tif --design absent.tif", "absent.tif"),
        ("view site.tif --layer cut-and-fill", "needs --design"),
        ("view site.soilsim --cell-size 1", "--cell-size is for a survey"),
        ("view site.tif --port 70000", "port must be"),
        ("drive --soil jelly", "no soil preset 'jelly'"),
    ],
)
@pytest.mark.usefixtures("in_tmp_path")
def test_bad_input_is_refused_in_one_line(capsys, arguments, cause):
    pytest.importorskip("viser")
    pytest.importorskip("mujoco")
    terrain = Terrain.flat((2.0, 2.0), 0.5)
    terrain.save("site.tif")
    Simulator(terrain, Soil()).save("site.soilsim")
    Path("torn.soilsim").write_bytes(Path("site.soilsim").read_bytes()[:100])
    assert run(arguments.split()) == 1
    output, errors = capsys.readouterr()
    (line,) = errors.splitlines()
    assert (output, line.startswith(f"soilsim {arguments.split()[0]}: ")) == ("", True)
    assert cause in line


@pytest.mark.slow
def test_a_save_is_shown_with_its_machines(serve):
    pytest.importorskip("viser")
    pytest.importorskip("mujoco")
    from view_client import Client

    with Client(serve("view", SAVED / "format-4-fleet.soilsim")) as client:
        client.read_until(lambda: "format-4-fleet.soilsim" in client.html)
        assert len(client.triangles("machines"))
        assert len(client.triangles("terrain"))
        assert client.control("Layer")["value"] == "soil"
