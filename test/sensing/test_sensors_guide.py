"""The examples in the guide to sensors."""

import numpy as np
import pytest
from markdown_pages import code_blocks

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.config.parameters import read_settings

PAGE = "docs/guides/sensors.md"


def test_its_python_sees_the_heap_and_the_machine():
    pytest.importorskip("mujoco")
    exec("".join(code_blocks(PAGE, "python")), names := {})
    assert names["distances"] == pytest.approx([8.0, np.inf], abs=0.5)
    hits = names["scan"].hits
    assert hits.names.index("digger/boom_link") in hits.owners


def test_its_parameters_are_accepted(tmp_path):
    whole, part = code_blocks(PAGE, "yaml")
    found = []
    for text in (whole, f"/**:\n  ros__parameters:\n{part}"):
        (tmp_path / "site.yaml").write_text(text)
        found += read_settings(values_for("/soilsim", tmp_path / "site.yaml")).sensors.values()
    assert [each.message_frame for each in found] == ["roof_lidar", "mast_camera_optical_frame", "velodyne"]
