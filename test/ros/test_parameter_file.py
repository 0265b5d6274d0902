import re
from array import array

import pytest
import rclpy
from samples import PARAMETER_FILE, VALUES

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.errors import ParameterError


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


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PARAMETER_FILE.replace("[0, 0, 0]", "[0, 0.0, -1]"), "write scoop.joint as [0.0, 0.0, -1.0]"),
        (PARAMETER_FILE.replace("[0, 0, 0]", "[0, O, 0]"), "line 10: ROS does not mix types in a list"),
        (PARAMETER_FILE.replace("[0, 0, 0]", "[[0, 0, 0]]"), "scoop.joint must be a list of plain values"),
        (PARAMETER_FILE.replace("width: 1.2", "width:"), "line 13: scoop.width has no value"),
        (PARAMETER_FILE.replace("      width", "\twidth"), "line 13: found character '\\t'"),
        (PARAMETER_FILE.replace("ros__", "ros_"), "then 'ros__parameters:', but found '/**: ros_parameters"),
        (PARAMETER_FILE.replace("/**", "soil_sim"), "for /soil_sim, but this node is /site/soilsim"),
        (PARAMETER_FILE.replace("scoop:", "scoop: &a") + "    other: *a\n", "anchors and aliases"),
        (PARAMETER_FILE + "# 35\N{DEGREE SIGN}\n", "is not UTF-8 text"),
        ("# nothing\n", "has no parameters"),
    ],
)
def test_a_file_that_ros_would_refuse_or_ignore_is_explained_in_one_line(file, content, message):
    file.write_bytes(content.encode("cp1252"))
    with pytest.raises(ParameterError, match=re.escape(message)) as caught:
        values_for("/site/soilsim", file)
    assert str(caught.value).startswith(str(file))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("node", ["/**", "/site/soilsim"])
def test_the_file_that_launch_writes_for_an_empty_dictionary_gives_nothing(ros, file, node):
    file.write_text(f"{node}:\n  ros__parameters: {{}}\n")
    assert values_for("/site/soilsim", file) == read_by_ros(file) == {}


def test_an_invisible_character_is_shown(file):
    file.write_bytes(PARAMETER_FILE.replace("width: ", "width:\N{NO-BREAK SPACE}").encode())
    with pytest.raises(ParameterError, match=re.escape(r"'width:\xa01.2'")):
        values_for("/soilsim", file)


def test_a_file_that_is_all_for_other_nodes_is_no_fault(file):
    file.write_text("planner:\n  ros__parameters:\n    frame_id: odom\n")
    assert values_for("/soilsim", file) == {}
