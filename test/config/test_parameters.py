import math
import re

import numpy as np
import pytest
from samples import URDF, VALUES

from soilsim_core import Blade, Bucket
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import ParameterError


def renamed(old, new):
    return {name.replace(old, new): value for name, value in VALUES.items()}


def test_values_become_settings():
    settings = read_settings(VALUES | {"terrain.center": [3, -2], "frame_id": "/odom", "seed": 7})
    assert (settings.frame_id, settings.seed, settings.soil.repose_angle) == ("odom", 7, 0.6)
    assert (settings.terrain.shape, settings.terrain.center) == ((320, 240), (3.0, -2.0))
    assert settings.bodies["scoop"].frame == "bucket_link"
    assert isinstance(settings.bodies["scoop"].shape, Bucket)


def test_a_body_can_be_a_blade_and_its_frame_defaults_to_its_name():
    values = VALUES | {"scoop.shape": "blade"}
    del values["scoop.frame"]
    body = read_settings(values).bodies["scoop"]
    assert (body.frame, type(body.shape)) == ("scoop", Blade)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("terrain.cell_size", 0, "terrain.cell_size must be a number from 0.001 to 100 (m), not 0"),
        ("terrain.cell_size", "0,05", "not '0,05'"),
        ("terrain.cell_size", True, "not True"),
        ("terrain.size", 16.0, "terrain.size must be a list of 2 finite numbers, [x, y] (m), not 16.0"),
        ("terrain.size", [16.0, -12.0], "terrain: size must be"),
        ("terrain.size", [900, 900], "needs 18,000 by 18,000 cells; the limits are"),
        ("terrain.center", [0.0, math.nan], "terrain.center must be"),
        ("soil.repose_angle", math.inf, "soil.repose_angle must be"),
        ("seed", 1.5, "seed must be an integer"),
        ("frame_id", "", "frame_id must be the name of a TF frame"),
        ("bodies", "scoop", "bodies must be a list"),
        ("bodies", ["scoop", "scoop"], "bodies must be a list of different names"),
        ("bodies", ["my-scoop"], "bodies must be"),
        ("bodies", ["soil"], "'soil' is the name of a parameter"),
        ("scoop.scale", 2.0, "scoop.scale is for shape mesh, but scoop.shape is bucket"),
        ("terrain.origin", "center", "terrain.origin is for a surveyed site"),
        ("terrain.file", "site.tif", "terrain.center is for level ground"),
        ("save_folder", "", "save_folder must be text, not ''"),
        ("bodies", None, "'scoop' is not in bodies, which is []"),
        (
            "scoop.shape",
            "Bucket",
            "scoop.shape must be bucket or blade or wheel or track or mesh or urdf, not 'Bucket'",
        ),
        ("scoop.width", 1200, "scoop.width must be a number from 0.001 to 100 (m), not 1200"),
        ("scoop.teeth", [1400, 0, -1000], "scoop: "),
        ("scoop.teeth", [0, 0, -2], "scoop: "),
    ],
)
def test_a_bad_value_is_named_in_one_line(name, value, message):
    with pytest.raises(ParameterError, match=re.escape(message)) as caught:
        read_settings(VALUES | {name: value})
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (renamed("width", "widht"), "unknown parameter scoop.widht: did you mean scoop.width?"),
        (renamed("terrain", "terain"), "did you mean terrain.cell_size?"),
        (renamed("bodies", "bodys"), "unknown parameter bodys: did you mean bodies?"),
        (renamed("scoop", "scop"), "unknown parameter scop.base: 'scop' is not in bodies, which is [scoop]"),
        (VALUES | {"xyzzy": 1}, "unknown parameter xyzzy"),
    ],
)
def test_a_misspelt_name_is_blamed_rather_than_the_one_that_it_leaves_missing(values, message):
    with pytest.raises(ParameterError, match=re.escape(message)):
        read_settings(values)


@pytest.mark.parametrize(
    ("given", "frame", "link"),
    [
        ({}, "tool", "tool"),
        ({"tool.link": "link6"}, "link6", "link6"),
        ({"tool.frame": "zx200/link6"}, "zx200/link6", "link6"),
        ({"tool.frame": "tracker", "tool.link": "link6"}, "tracker", "link6"),
    ],
)
def test_a_body_is_a_described_link_unless_told_otherwise(given, frame, link):
    body = read_settings({"bodies": ["tool"]} | given).bodies["tool"]
    assert (body.frame, body.source.link, body.source.topic) == (frame, link, "robot_description")


def test_a_prism_without_its_shape_is_not_taken_for_a_link():
    values = {name: value for name, value in VALUES.items() if name != "scoop.shape"}
    with pytest.raises(
        ParameterError, match=r"for shape bucket or blade, but scoop\.shape is urdf by default"
    ):
        read_settings(values)


def test_shapes_come_from_files_by_path_or_package(tmp_path, monkeypatch):
    index, share = tmp_path / "share/ament_index/resource_index/packages", tmp_path / "share/machine"
    for folder in (index, share):
        folder.mkdir(parents=True)
    (index / "machine").touch()
    (share / "my plate.obj").write_text("v 0 0 0\nv 2000 0 0\nv 0 1000 0\nf 1 2 3\n")
    (tmp_path / "machine.urdf").write_text(URDF)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    plate = {"plate.shape": "mesh", "plate.file": "package://machine/my%20plate.obj", "plate.scale": 0.001}
    bodies = read_settings({"bodies": ["plate", "bed"], "bed.file": "~/machine.urdf"} | plate).bodies
    assert np.ptp(bodies["plate"].shape.vertices, axis=0) == pytest.approx((2, 1, 0))
    assert np.ptp(bodies["bed"].shape.vertices, axis=0)[:2] == pytest.approx((4, 3))


def test_a_package_address_with_no_workspace_asks_for_a_path(no_workspace):
    with pytest.raises(ParameterError, match=r"bed: package://machine/a\.urdf needs a sourced ROS workspace"):
        read_settings({"bodies": ["bed"], "bed.file": "package://machine/a.urdf"})


def test_a_file_address_is_decoded_and_a_path_is_not(tmp_path):
    folder = tmp_path / "my 50%25 site"
    for location in (folder.as_uri(), str(folder)):
        assert read_settings({"save_folder": location}).save_folder == folder


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"tool.shape": "mesh"}, "tool.file is missing"),
        ({"tool.shape": "mesh", "tool.file": "/absent.stl"}, "/absent.stl"),
        ({"tool.file": "package://absent/a.urdf"}, "tool: package://absent/a.urdf: no sourced workspace has"),
        ({"tool.topic": "robot description"}, "tool.topic must be the name of a topic"),
        ({"tool.package_paths": "/meshes"}, "tool.package_paths must be a list"),
        ({"terrain.file": "/absent.tif"}, "/absent.tif"),
        ({"terrain.file": "a.tif", "terrain.grid_map": "a"}, "terrain.file and terrain.grid_map"),
        ({"terrain.grid_map": "a", "terrain.origin": "middle"}, "terrain.origin must be center or a list"),
        ({"terrain.grid_map": "a", "terrain.bounds": [0, 0, -1, 5]}, "terrain.bounds must be"),
    ],
)
def test_a_bad_file_or_topic_is_named_in_one_line(given, message, tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    with pytest.raises(ParameterError, match=re.escape(message)) as caught:
        read_settings({"bodies": ["tool"]} | given)
    assert "\n" not in str(caught.value)


def test_a_raster_keeps_its_cells_and_place_unless_told_otherwise(shared):
    values = {"terrain.file": str(shared / "data/sites/landlab/DEM-kootenai_37x50_1x1.asc")}
    own = read_settings(values).terrain
    assert (own.cell_size, sorted(own.shape)) == (1.0, [37, 50])
    assert own.center[1] > 5e6
    values |= {"terrain.cell_size": 0.25, "terrain.origin": "center"}
    fine = read_settings(values).terrain
    assert (sorted(fine.shape), fine.center) == ([148, 200], (0, 0))
    assert fine.origin[:2] == pytest.approx(own.center, abs=1e-6)
