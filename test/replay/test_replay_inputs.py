"""Whole bags that `rosbags` alone refuses or reads as empty, and machines as users describe them."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
import yaml
from recordings import drag, link, merged, still, tool
from samples import VALUES
from urdfs import BOX, SOLID, fixed, part, plates, robot, write

pytest.importorskip("rosbags")

from replaying import bag_of, description, on_tf, replayed

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]

ENTRIES = [description(0, "text", "/notes"), *on_tf(tool(drag()))]


def assert_digs_as_a_plain_bag(bag):
    heights = replayed(bag).heights()
    assert heights.min() < -0.1
    plain = bag_of(ENTRIES, "plain")
    assert np.array_equal(heights, replayed(plain, VALUES, "--overwrite").heights())


def test_the_nodes_file_will_do_with_its_sensors(capsys):
    sensors = {"sensors": ["roof"], "roof": {"type": "lidar", "frame": "cab", "offset": [0.0, 0.0, 3.0]}}
    assert replayed(bag_of(ENTRIES), VALUES | sensors).heights().min() < -0.1
    assert "sensors are not read in a replay" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["", "unknown"])
@pytest.mark.parametrize("file", ["", "bag.db3"])
def test_sqlite_needs_no_type_definitions(file, encoding):
    bag = bag_of(ENTRIES, storage="sqlite3")
    with closing(sqlite3.connect(bag / "bag.db3")) as database, database:
        database.execute("UPDATE message_definitions SET encoding = ?", [encoding])
    assert_digs_as_a_plain_bag(bag / file)


@pytest.mark.parametrize("file", ["", "bag.mcap"])
def test_mcap_needs_no_type_definitions(file):
    mcap = bag_of(ENTRIES) / "bag.mcap"
    assert b"ros2msg" in mcap.read_bytes()
    mcap.write_bytes(mcap.read_bytes().replace(b"ros2msg", b"unknown"))
    assert_digs_as_a_plain_bag(mcap.parent / file)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_the_metadata_may_have_other_qos_than_the_file(storage):
    file = bag_of(ENTRIES, storage=storage) / "metadata.yaml"
    metadata = yaml.safe_load(file.read_text())
    never = {"sec": 0, "nsec": 0}
    qos = {"history": 3, "depth": 0, "reliability": 1, "durability": 2, "liveliness": 1}
    qos |= dict.fromkeys(["deadline", "lifespan", "liveliness_lease_duration"], never)
    for topic in metadata["rosbag2_bagfile_information"]["topics_with_message_count"]:
        topic["topic_metadata"]["offered_qos_profiles"] = [qos | {"avoid_ros_namespace_conventions": False}]
    file.write_text(yaml.safe_dump(metadata))
    assert_digs_as_a_plain_bag(file.parent)


def test_a_bags_name_is_no_address():
    assert_digs_as_a_plain_bag(bag_of(ENTRIES, storage="sqlite3").rename("run #2, 50%25?"))


@pytest.mark.parametrize("from_file", [True, False])
def test_a_whole_tool_digs_and_its_geometry_is_told(tmp_path, capsys, from_file):
    urdf = robot("", fixed("shell", SOLID + plates("visual")) + fixed("gate", part(BOX)))
    values = {"bodies": ["bucket", "gate"]}
    if from_file:
        pytest.importorskip("xacro")
        text = urdf.replace("<robot", '<robot xmlns:xacro="x"').replace('"shell"', '"$(arg part)"')
        write(tmp_path / "a.xacro", text)
        for name in values["bodies"]:
            values |= {f"{name}.file": "a.xacro", f"{name}.xacro_arguments": ["part:=shell"]}
    digging = link("map", "bucket", lambda time: drag()(time)._replace(z=0.5))
    bag = bag_of([description(0, urdf), *on_tf(merged(digging, link("map", "gate", still(z=5.0))))])
    assert replayed(bag, values).bodies["bucket"].payload_volume > 0.3
    assert "bucket has the shape of link 'bucket': the visual geometry of shell\n" in capsys.readouterr().err
