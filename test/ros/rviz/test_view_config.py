"""The configuration that the launch files open RViz with."""

import numpy as np
import pytest
import yaml
from ament_index_python import get_package_share_path
from samples import file_of
from tf2_msgs.msg import TFMessage

from soilsim_core import Terrain
from soilsim_ros.node import messages, qos
from soilsim_ros.node.rviz.view_config import config_for_site

TEMPLATE = get_package_share_path("soilsim") / "config" / "soilsim.rviz"
UTM = (512_345.25, 5_391_234.75)


def manager_of(config):
    return yaml.safe_load(config)["Visualization Manager"]


def view(folder, parameters, node_name="/soilsim"):
    """The fixed frame, and how far the focal point has moved."""
    (folder / "view.yaml").write_text(parameters)
    fitted = manager_of(config_for_site(TEMPLATE, folder / "view.yaml", node_name))
    plain = manager_of(TEMPLATE.read_text())
    assert fitted["Displays"] == plain["Displays"]
    after, before = (each["Views"]["Current"]["Focal Point"] for each in (fitted, plain))
    return fitted["Global Options"]["Fixed Frame"], pytest.approx([after[a] - before[a] for a in "XYZ"])


@pytest.mark.parametrize(
    ("values", "frame", "middle"),
    [
        ({"seed": 1}, "map", [0, 0, 0]),
        ({"frame_id": "/odom", "terrain.center": [300.0, -40.0]}, "odom", [300, -40, 0]),
        ({"terrain.center": list(UTM)}, "left/soilsim/site", [0.25, -0.25, 0]),
        ({"terrain.point_cloud": "scan", "terrain.origin": "center"}, "map", [0, 0, 0]),
        ({"terrain.point_cloud": "scan"}, "left/soilsim/site", [0, 0, 0]),
    ],
)
def test_rviz_opens_in_the_sites_frame_and_looks_at_its_middle(tmp_path, values, frame, middle):
    assert view(tmp_path, file_of(values), "/left/soilsim") == (frame, middle)


def test_the_camera_is_at_the_height_of_a_survey_with_a_hole_in_its_middle(tmp_path):
    heights = np.full((41, 41), 412.0)
    heights[15:26, 15:26] = np.nan
    Terrain.from_heights(heights, 0.5, UTM).save(tmp_path / "site.npy")
    survey = {"terrain.file": str(tmp_path / "site.npy")}
    assert view(tmp_path, file_of(survey)) == ("soilsim/site", [0.25, -0.25, 412])
    assert view(tmp_path, file_of(survey | {"terrain.origin": [*UTM, 400.0]})) == ("map", [0, 0, 12])


def test_each_node_of_a_shared_file_has_its_own_frame(tmp_path):
    sides = ("left", "right")
    text = "\n".join(f"/{side}/soilsim: {{ros__parameters: {{frame_id: {side}/odom}}}}" for side in sides)
    assert [view(tmp_path, text, f"/{side}/soilsim")[0] for side in sides] == ["left/odom", "right/odom"]


@pytest.mark.parametrize(
    "text", ["", "a: [", file_of({"terrain.file": "gone.tif"}), file_of({"frame_id": 3})]
)
def test_a_bad_file_is_left_for_the_node_to_explain(tmp_path, text):
    assert view(tmp_path, text) == ("map", [0, 0, 0])


def test_a_near_site_from_a_topic_has_the_frame_that_rviz_opens_with(stack):
    parameters = file_of({"terrain.point_cloud": "scan", "terrain.cell_size": 0.5})
    static = []
    stack.node.create_subscription(TFMessage, "tf_static", static.append, qos.TF_STATIC)
    scan = messages.point_cloud(messages.header("map", 0), np.mgrid[:9, :9, :1].reshape(3, -1).T)
    stack.node.create_publisher(type(scan), "scan", qos.LATCHED).publish(scan)
    stack.start(parameters=parameters)
    (link,) = stack.wait_until(lambda: static)[0].transforms
    frame, _ = view(stack.folder, parameters, f"{stack.namespace}/soilsim")
    assert (link.header.frame_id, link.child_frame_id, link.transform.translation.x) == ("map", frame, 0)
