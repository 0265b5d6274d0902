import math
import re

import pytest
from samples import VALUES

from soilsim_core import Blade, Bucket
from soilsim_ros.parameter_types import ParameterError
from soilsim_ros.parameters import read_settings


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
        ("terrain.size", [400, 400], "is 64,000,000 cells, and the node takes at most"),
        ("terrain.center", [0.0, math.nan], "terrain.center must be"),
        ("soil.repose_angle", math.inf, "soil.repose_angle must be"),
        ("seed", 1.5, "seed must be an integer"),
        ("frame_id", "", "frame_id must be the name of a TF frame"),
        ("bodies", "scoop", "bodies must be a list"),
        ("bodies", ["scoop", "scoop"], "bodies must be a list of different names"),
        ("bodies", ["my-scoop"], "bodies must be"),
        ("bodies", ["soil"], "'soil' is the name of a parameter"),
        ("bodies", ["scoop", "bed"], "bed.shape is missing: it must be bucket or blade"),
        ("bodies", None, "'scoop' is not in bodies, which is []"),
        ("scoop.shape", "Bucket", "scoop.shape must be bucket or blade, not 'Bucket'"),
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
