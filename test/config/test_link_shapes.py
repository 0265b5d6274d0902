"""In the node and in replay, a link that is a body is no part of the body that it is fixed to."""

import pytest
from urdfs import BOX, SOLID, fixed, part, plates, robot, write

from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.shape_source import ShapeSource
from soilsim_ros.session.simulation import Simulation

MACHINE = robot(plates(), fixed("gate", part(BOX)) + fixed("lip", part(BOX)))
WHOLE, LESS_GATE = ("bucket", "gate", "lip"), ("bucket", "lip")
BOTH = {"bodies": ["bucket", "gate"]}

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture(autouse=True)
def files(tmp_path):
    write(tmp_path / "a.urdf", MACHINE)
    write(tmp_path / "copy.urdf", MACHINE)
    write(tmp_path / "other.urdf", robot(part(BOX), fixed("gate", part(BOX))))


@pytest.mark.parametrize(
    ("values", "links"),
    [
        ({}, LESS_GATE),
        ({"gate.file": "copy.urdf"}, LESS_GATE),
        ({"gate.frame": "door", "gate.link": "gate"}, LESS_GATE),
        ({"bucket.frame": "left/bucket", "gate.frame": "left/gate"}, LESS_GATE),
        ({"bucket.frame": "left/bucket", "gate.frame": "right/gate"}, WHOLE),
        ({"gate.file": "copy.urdf", "gate.frame": "door", "gate.link": "gate"}, WHOLE),
        ({"gate.file": "other.urdf"}, WHOLE),
        ({"bucket.exclude": ["lip"]}, ("bucket",)),
    ],
)
def test_only_a_body_of_the_same_machine_is_left_out(values, links):
    settings = read_settings(BOTH | {"bucket.file": "a.urdf", "gate.file": "a.urdf"} | values)
    assert settings.bodies["bucket"].shape.source.links == links


def hear(simulation, name, text):
    source = ShapeSource(simulation.bodies, name, simulation.bodies[name].source, lambda topic: topic)
    return source.receive("robot_description", text)


def test_on_one_topic_a_shape_is_right_before_the_other_body_has_heard():
    simulation = Simulation(read_settings(BOTH), print)
    assert hear(simulation, "bucket", MACHINE) == ["bucket"]
    assert simulation.bodies["bucket"].shape.source.links == LESS_GATE
    assert hear(simulation, "gate", MACHINE) == ["gate"]


def test_a_file_is_matched_with_the_same_description_on_a_topic():
    simulation = Simulation(read_settings(BOTH | {"bucket.file": "a.urdf"}), print)
    assert hear(simulation, "gate", MACHINE) == ["bucket", "gate"]
    assert simulation.bodies["bucket"].shape.source.links == LESS_GATE


@pytest.mark.parametrize(
    ("values", "taken"), [({}, "visual"), ({"bucket.geometry": "collision"}, "collision")]
)
def test_the_geometry_is_a_parameter(values, taken):
    simulation = Simulation(read_settings({"bodies": ["bucket"]} | values), print)
    hear(simulation, "bucket", robot(SOLID + plates("visual")))
    assert simulation.bodies["bucket"].shape.source.geometry == taken


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"bucket.geometry": "mesh"}, "bucket.geometry must be auto or collision or visual"),
        ({"bucket.xacro_arguments": ["width=2"]}, "must be a list of NAME:=VALUE"),
        ({"bucket.xacro_arguments": ["width:=max(1, 2)"]}, "must be a list of NAME:=VALUE"),
        ({"bucket.xacro_arguments": ["width:=2"]}, "bucket.file is not set"),
        ({"bucket.file": "a.urdf", "bucket.exclude": ["gait"]}, "bucket: .*no link 'gait'"),
    ],
)
def test_a_bad_parameter_is_named(values, cause):
    with pytest.raises(ParameterError, match=cause):
        read_settings({"bodies": ["bucket"]} | values)
