import re

import pytest
from samples import PARAMETER_FILE

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.errors import ParameterError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.yaml"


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


def test_an_invisible_character_is_shown(file):
    file.write_bytes(PARAMETER_FILE.replace("width: ", "width:\N{NO-BREAK SPACE}").encode())
    with pytest.raises(ParameterError, match=re.escape(r"'width:\xa01.2'")):
        values_for("/soilsim", file)


def test_a_file_that_is_all_for_other_nodes_is_no_fault(file):
    file.write_text("planner:\n  ros__parameters:\n    frame_id: odom\n")
    assert values_for("/soilsim", file) == {}
