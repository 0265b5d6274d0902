"""A parameter file must give the values that ROS itself reads from it."""

from array import array

import pytest
import rclpy
from samples import PARAMETER_FILE, VALUES

from soilsim_ros.config.parameter_file import values_for


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.yaml"


def read_by_ros(file):
    node = rclpy.create_node(
        "soilsim",
        namespace="site",
        cli_args=["--ros-args", "--params-file", str(file)],
        automatically_declare_parameters_from_overrides=True,
    )
    found = {name: each.value for name, each in node.get_parameters_by_prefix("").items()}
    node.destroy_node()
    del found["use_sim_time"], found["start_type_description_service"]
    return {name: list(value) if isinstance(value, array) else value for name, value in found.items()}


@pytest.mark.parametrize(
    "content",
    [
        PARAMETER_FILE,
        "\ufeff" + PARAMETER_FILE,
        "# A site\n---\n" + PARAMETER_FILE,
        PARAMETER_FILE.replace("\n", "\r\n"),
        PARAMETER_FILE.replace("0.05", "5e-2"),
        PARAMETER_FILE.replace("soil: {repose_angle: 0.6}", "soil.repose_angle: .6"),
        PARAMETER_FILE.replace("/**", "/site/soilsim"),
        PARAMETER_FILE.replace("/**", "site/soilsim"),
        PARAMETER_FILE.replace("/**", "/**/soilsim"),
        PARAMETER_FILE.replace("/**", "/*/soilsim"),
        PARAMETER_FILE.replace("/**:", "site:\n soilsim:"),
        PARAMETER_FILE + "planner:\n  ros__parameters:\n    horizon: 3\n",
    ],
)
def test_the_ways_of_writing_one_file_give_the_same_values_as_in_ros(ros, file, content):
    file.write_bytes(content.encode())
    assert values_for("/site/soilsim", file) == read_by_ros(file) == VALUES


def test_values_get_the_types_that_ros_gives_them(ros, file):
    texts = [
        "1",
        "+1",
        "010",
        "0x10",
        "1.",
        "1E3",
        "-.inf",
        "1_000",
        "0,05",
        "'1'",
        "y",
        "Off",
        "null",
        "[1, 2]",
    ]
    file.write_text("/**:\n  ros__parameters:\n" + "".join(f"    p{n}: {t}\n" for n, t in enumerate(texts)))
    ours, theirs = values_for("/site/soilsim", file), read_by_ros(file)
    assert len(ours) == len(texts)
    assert {name: repr(value) for name, value in ours.items()} == {n: repr(v) for n, v in theirs.items()}


@pytest.mark.parametrize("node", ["/**", "/site/soilsim"])
def test_the_file_that_launch_writes_for_an_empty_dictionary_gives_nothing(ros, file, node):
    file.write_text(f"{node}:\n  ros__parameters: {{}}\n")
    assert values_for("/site/soilsim", file) == read_by_ros(file) == {}
