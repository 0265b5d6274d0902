"""The topics for RViz, from the installed node."""

import numpy as np
import pytest
from rclpy.qos import QoSProfile
from samples import DIG, DUMP, VALUES, file_of, yawed
from sensor_msgs.msg import PointCloud2
from soilsim.srv import Load, Save
from std_srvs.srv import Trigger
from viewer import Viewer

from soilsim_core import Terrain
from soilsim_ros.node import qos
from soilsim_ros.node.rviz.resend_queue import WHOLE_BYTES
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.stamps import nanoseconds

EMPTY = {"terrain", "bodies/scoop"}
LOADED = EMPTY | {"loads/scoop", "forces/scoop"}


def test_a_load_and_its_weight_show_in_the_tools_frame_until_it_is_dumped(stack):
    stack.start()
    viewer = Viewer.of(stack)
    stack.move([*DIG, DIG[-1] @ yawed(0.2)])
    pose, cloud = DIG[-1] @ yawed(0.2), message_arrays.points(stack.caught_up("body_soil"))

    def in_site(name):
        return pose.apply_to_all(viewer.points(name))

    def is_right():
        if viewer.names() != LOADED:
            return False
        (tail, tip), load = in_site("forces/scoop"), in_site("loads/scoop")
        points_down = np.allclose((tip - tail) / np.linalg.norm(tip - tail), (0, 0, -1), atol=0.01)
        return points_down and np.allclose(load.mean(axis=0), cloud.mean(axis=0), atol=0.05)

    stack.wait_until(is_right)
    riders = viewer.named("loads/scoop") + viewer.named("forces/scoop")
    assert {(marker.header.frame_id, marker.frame_locked) for marker in riders} == {("bucket_link", True)}
    stack.move(DUMP)
    stack.wait_until(lambda: viewer.names() == EMPTY)


def test_early_and_late_viewers_follow_a_large_site_through_a_reset_and_a_load(stack):
    stack.start(parameters=file_of(VALUES | {"terrain.size": [200.0, 200.0]}))
    early = Viewer.of(stack)

    def shows(viewer, names, is_dug):
        is_whole = viewer.area() == pytest.approx(199.95**2, abs=0.1)
        return is_whole and viewer.names() == names and (viewer.lowest() < 0) == is_dug

    stack.move(DIG)
    stack.wait_until(lambda: shows(early, LOADED, is_dug=True))
    volatile = Viewer.of(stack, QoSProfile(depth=1))
    stack.wait_until(lambda: shows(volatile, LOADED, is_dug=True))
    assert stack.call(Save, "save", name="dug").success
    assert stack.call(Trigger, "reset").success
    stack.wait_until(lambda: shows(early, EMPTY, is_dug=False))

    for viewer in (early, volatile):
        stack.node.destroy_subscription(viewer.subscription)
    assert stack.call(Load, "load", name="dug").success
    late = Viewer.of(stack)
    stack.wait_until(lambda: shows(late, LOADED, is_dug=True))


def test_a_viewer_that_outlives_the_node_loses_the_old_picture(stack):
    stack.start()
    viewer = Viewer.of(stack)
    stack.move(DIG)
    stack.wait_until(lambda: viewer.names() == LOADED)
    stack.process.terminate()
    stack.process.wait()
    stack.launch(parameters=file_of(VALUES | {"terrain.size": [2.0, 2.0]}))
    stack.wait_until(lambda: viewer.names() == EMPTY and viewer.area() == pytest.approx(1.95**2))


@pytest.mark.parametrize("is_large", [False, True])
def test_a_still_picture_comes_back_after_each_reset_of_the_viewer_and_follows_its_frame(stack, is_large):
    heights = np.zeros((200, 200))
    heights[::2, ::2] = 0.01 * is_large  # level ground takes few triangles
    Terrain.from_heights(heights, 0.05).save(stack.folder / "site.npy")
    stack.start(parameters=file_of({"terrain.file": "site.npy"}))
    viewer = Viewer.of(stack)
    for _ in range(3):
        viewer.reset()
        stack.wait_until(lambda: viewer.area() == pytest.approx(9.95**2, abs=0.01))
    assert (40 * len(viewer.points("terrain")) > WHOLE_BYTES) == is_large
    assert {(each.header.frame_id, each.frame_locked) for each in viewer.named("terrain")} == {("map", True)}


@pytest.mark.parametrize("topic", ["terrain_cloud", "body_soil"])
def test_a_cloud_for_rviz_has_the_same_points_with_no_stamp_and_is_repeated(stack, topic):
    stack.start()
    clouds = []
    stack.node.create_subscription(PointCloud2, f"soilsim/rviz_{topic}", clouds.append, qos.LATCHED)
    stack.move(DIG)
    stamped = stack.first(topic)
    assert stamped.width > 0
    assert nanoseconds(stamped.header.stamp) == stack.stamp
    stack.wait_until(lambda: sum(cloud.data == stamped.data for cloud in clouds) >= 3)
    assert {(cloud.header.frame_id, nanoseconds(cloud.header.stamp)) for cloud in clouds} == {("map", 0)}
