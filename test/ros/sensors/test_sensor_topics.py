"""Lidars and depth cameras, as a user's stack meets them over DDS."""

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from samples import VALUES, file_of
from sensor_msgs.msg import CameraInfo, Image, JointState, PointCloud2, PointField
from simulation_interfaces.srv import ResetSimulation, StepSimulation
from soilsim.srv import Pour
from tf2_msgs.msg import TFMessage

from soilsim_core import Lidar, Pose, Simulator, Soil, Terrain
from soilsim_ros.node import messages, qos
from soilsim_ros.node.sensors.messages import lidar_cloud
from soilsim_ros.session.message_arrays import elevation
from soilsim_ros.tf.stamps import SECOND, nanoseconds
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import TransformTree


def points_of(cloud):
    kinds = {PointField.FLOAT32: "<f4", PointField.UINT16: "<u2"}
    layout = np.dtype({field.name: (kinds[field.datatype], field.offset) for field in cloud.fields})
    assert (cloud.point_step, cloud.row_step) == (layout.itemsize, layout.itemsize * cloud.width)
    return np.frombuffer(cloud.data, layout).reshape(cloud.height, cloud.width)


def listen(stack, kind, topic, profile=100):
    received = []
    stack.node.create_subscription(kind, topic, received.append, profile)
    return received


def placed(points, header, tf, tf_static):
    """In the site's frame, by TF at the stamp."""
    tree = TransformTree()
    for heard in (tf, tf_static):
        for link in (link for message in heard for link in message.transforms):
            tree.add_message(link, static=heard is tf_static)
    return tree.lookup("map", header.frame_id, nanoseconds(header.stamp)).apply_to_all(points)


def statuses(array):
    return {each.name.partition(": ")[2]: each for each in array.status}


def test_a_cloud_has_the_velodyne_drivers_fields_and_is_dense_or_organized():
    sim = Simulator(Terrain.flat((20.0, 20.0), 0.5), Soil())
    lidar, header = Lidar(rings=3, columns=4, elevations=(-1.0, 0.2)), messages.header("lidar", 0)
    dense, organized = (
        lidar_cloud(header, lidar.read(sim, Pose((0, 0, 2))), organized=each) for each in (False, True)
    )
    (returns,), rows = points_of(dense), points_of(organized)
    assert returns.dtype.names == ("x", "y", "z", "intensity", "ring", "time")
    assert (dense.is_dense, returns["ring"].tolist(), returns["time"].min() > 0) == (True, [0, 1] * 4, True)
    assert returns["z"] == pytest.approx(-2)
    assert returns["intensity"][:2] == pytest.approx(100 * np.sin([1.0, 0.4]))
    assert (np.diff(np.unwrap(np.arctan2(returns["y"], returns["x"]))[::2]) < 0).all()  # clockwise
    assert (organized.is_dense, rows.shape, np.isnan(rows["x"][2]).all()) == (False, (3, 4), True)
    assert rows[:2].T.ravel().tolist() == returns.tolist()
    assert points_of(lidar_cloud(header, lidar.read(sim, Pose((0, 0, 500))), organized=False)).size == 0


def test_in_lock_step_no_turn_is_lost_and_tf_keeps_a_heap_in_place_while_the_cab_swings(stack):
    pytest.importorskip("mujoco")
    site = {"terrain.size": [24.0, 24.0], "terrain.cell_size": 0.1, "soil.preset": "loam"}
    site |= {"clock": {"publish": True, "paused": True}, "machines": ["digger"], "digger.preset": "excavator"}
    roof = {"type": "lidar", "machine": "digger", "link": "cab_link", "offset": [1.3, 0.9, 3.5], "rate": 20.0}
    roof |= {"rpy": [0.1, 0.2, 0.3], "columns": 256, "noise": 0.001}
    stack.start(parameters=file_of(site | {"sensors": ["roof"], "roof": roof}))
    tf, tf_static = listen(stack, TFMessage, "tf"), listen(stack, TFMessage, "tf_static", qos.TF_STATIC)
    clouds = listen(stack, PointCloud2, "roof/points")
    joints = stack.node.create_publisher(JointState, "digger/joint_commands", 10)
    stack.wait_until(lambda: clouds and tf and len(tf_static) == 2 and joints.get_subscription_count())
    runs = []
    for _ in range(2):
        assert stack.call(Pour, "pour", x=6.0, y=7.0, volume=6.0).success
        clouds.clear()
        joints.publish(JointState(name=["swing_joint"], position=[2.0]))
        stack.call(StepSimulation, "step_simulation", steps=80)
        stack.wait_until(lambda: clouds and nanoseconds(clouds[-1].header.stamp) == 0.8 * SECOND)
        stack.wait_until(lambda: tf[-1].transforms[0].header.stamp == clouds[-1].header.stamp)
        runs.append((clouds[-16:], tf[:], stack.first("terrain")))
        stack.call(ResetSimulation, "reset_simulation")
    (first, tf, ground), (second, *_) = runs
    assert [nanoseconds(cloud.header.stamp) for cloud in first] == [n * SECOND // 20 for n in range(1, 17)]
    assert first == second
    sim = Simulator(Terrain.from_heights(elevation(ground).heights, 0.1), Soil())
    for cloud in first:
        (points,) = points_of(cloud)
        seen = placed(np.column_stack([points[axis] for axis in "xyz"]), cloud.header, tf, tf_static)
        seen = seen[abs(np.hypot(seen[:, 0], seen[:, 1]) - 9.5) < 2]  # between the bucket and the edge
        assert (seen[:, 2] > 0.2).sum() > 20
        assert sim.raycast(np.add(seen, (0, 0, 1)), (0, 0, -1)) == pytest.approx(1, abs=0.005)
    assert tf[-1].transforms[1].transform.rotation.z > 0.1


def test_a_camera_on_tf_casts_only_for_a_subscriber_and_its_info_puts_the_pixels_on_the_ground(stack):
    eye = {"type": "depth_camera", "frame": "mast", "rpy": [0.0, 0.5, 1.0], "width": 40, "height": 30}
    stack.start("-p", "use_sim_time:=true", parameters=file_of(VALUES | {"sensors": ["eye"], "eye": eye}))
    missing = statuses(stack.diagnostics(bool))["sensor eye"]
    assert "TF does not connect 'mast' to 'map'" in missing.message
    stack.send_static(("map", "mast", Transform(1.0, -2.0, 3.0)))
    idle = statuses(stack.diagnostics(lambda array: statuses(array)["sensor eye"].message == "OK"))
    assert {each.key: each.value for each in idle["sensor eye"].values}["readings"] == "0"

    # The clock stands, so the later subscriber has its image only if the reading is repeated.
    tf_static = listen(stack, TFMessage, "tf_static", qos.TF_STATIC)
    infos = listen(stack, CameraInfo, "eye/depth/camera_info")
    stack.wait_until(lambda: infos and len(tf_static) == 2)
    images = listen(stack, Image, "eye/depth/image_rect", qos_profile_sensor_data)
    stack.wait_until(lambda: images)
    stack.set_clock(
        5 * SECOND, until=lambda _: images[-1].header.stamp.sec == infos[-1].header.stamp.sec == 5
    )
    image, info = images[-1], infos[-1]
    assert (image.header, image.header.frame_id) == (info.header, "eye_optical_frame")
    assert (image.encoding, image.step, info.width, info.height) == ("32FC1", 160, 40, 30)
    depths = np.frombuffer(image.data, "<f4").reshape(30, 40)
    assert np.isposinf(depths[0]).all()
    assert np.isfinite(depths[-10:]).all()
    v, u = np.nonzero(np.isfinite(depths))
    (fx, _, cx, _), (_, fy, cy, _), _ = info.p.reshape(3, 4)
    points = np.column_stack([(u - cx) / fx, (v - cy) / fy, np.ones(len(u))]) * depths[v, u, None]
    assert placed(points, image.header, [], tf_static)[:, 2] == pytest.approx(0, abs=1e-4)
    stack.wait_until(lambda: "eye is on 'mast'" in stack.output)
