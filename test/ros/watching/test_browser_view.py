import re
import signal
import subprocess

import numpy as np
import pytest
from geometry_msgs.msg import Point
from rclpy.serialization import serialize_message
from robot_stack import program
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_core.drawing.parts import Arrow, Key, Place, Triangles
from soilsim_ros.node.browser.marker_reader import MarkerReader
from soilsim_ros.node.rviz import serialization

CORNERS = np.arange(18.0).reshape(2, 3, 3)
PARTS = {
    Key("terrain", 7): Triangles(Place.at("map", 512e3, 54e5), CORNERS, CORNERS / 32),
    Key("forces/é"): Arrow(
        Place("arm", (1.0, 2.0, 3.0, 0.0, 0.6, 0.0, 0.8)), CORNERS[0, :2], 0.1, (1.0, 0.5, 0.0)
    ),
}


def test_markers_give_back_their_parts_and_a_repeat_makes_no_new_ones():
    reader, markers = MarkerReader(), [serialization.marker(key, part) for key, part in PARTS.items()]
    reader.receive(serialization.array(markers, 0))
    np.testing.assert_equal(*({key: vars(p) for key, p in each.items()} for each in (reader.parts, PARTS)))
    before = dict(reader.parts)
    reader.receive(serialization.array([serialization.clean_slate(), *markers], 5))
    assert reader.parts == before
    reader.receive(serialization.array([serialization.deletion(Key("terrain", 7))], 6))
    assert list(reader.parts) == [Key("forces/é")]
    reader.receive(serialization.array([serialization.clean_slate()], 7))
    assert reader.parts == {}


def test_other_kinds_of_marker_are_passed_over():
    text = Marker(ns="a", type=Marker.TEXT_VIEW_FACING, text="hello", mesh_resource="file:///x")
    plain = Marker(ns="bc", type=Marker.TRIANGLE_LIST, points=[Point()] * 3)
    arrow = Marker(ns="def", type=Marker.ARROW, points=[Point(), Point(z=2.0)])
    reader = MarkerReader()
    reader.receive(serialize_message(MarkerArray(markers=[text, plain, arrow])))
    assert {key: part.ends[1, 2] for key, part in reader.parts.items()} == {Key("def"): 2.0}


@pytest.mark.usefixtures("ros")
def test_the_viewing_node_refuses_a_bad_port_in_one_line():
    pytest.importorskip("viser")
    command = [program("browser_view"), "--ros-args", "-p", "port:=70000"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "port must be from 0 to 65535" in line) == (1, True)


def test_the_demo_can_be_watched_until_ctrl_c(tmp_path):
    pytest.importorskip("viser")
    from view_client import Client

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([program("demo"), "--watch"], cwd=tmp_path, text=True, **pipes) as demo:
        try:
            with Client(re.search(r"http\S+", demo.stdout.readline())[0]) as client:
                client.read_until(lambda: all(len(client.triangles(n)) for n in ("loads", "bodies", "boom")))
                client.read_until(lambda: re.search(r"scoop: 0\.[1-9]\d m³", client.html))
                load, bucket = (client.triangles(name).mean(axis=(0, 1)) for name in ("loads", "bodies"))
                assert np.linalg.norm(load - bucket) < 1.0
        finally:
            demo.send_signal(signal.SIGINT)
        assert (demo.wait(), "Traceback" in demo.stderr.read()) == (0, False)
    assert list(tmp_path.iterdir()) == []
