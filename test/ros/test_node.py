"""The installed node, over DDS."""

import math
import resource
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import yaml
from ament_index_python import get_package_share_path
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from robot_stack import TIMEOUT, program
from samples import DIG, DUMP, PARAMETER_FILE, SECOND, VALUES, file_of, pitched, yawed
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from viewer import Viewer

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain
from soilsim_ros.config.parameters import parameters_for
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.transform import Transform

IN_THE_AIR = Transform(0.0, 0.0, 3.0)


def stepped_directly(transforms):
    poses = [Pose(each.position, each.orientation) for each in transforms]
    simulator = Simulator(Terrain.flat(size=(16.0, 12.0), cell_size=0.05), Soil(repose_angle=0.6))
    simulator.add_body("scoop", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2), poses[0])
    for pose in poses:
        simulator.step({"scoop": pose})
    return simulator


def test_a_bucket_on_tf_digs_carries_and_dumps(stack):
    stack.start()
    loaded = stack.move(DIG)
    (scoop,) = loaded.bodies
    assert (scoop.name, scoop.pose.position.z) == ("scoop", 3.0)
    assert scoop.payload_volume > 0.4
    assert loaded.ledger.carried == pytest.approx(scoop.payload_volume)
    assert loaded.ledger.ground == pytest.approx(-scoop.payload_volume)
    load = message_arrays.points(stack.caught_up("body_soil"))
    assert load.mean(axis=0) == pytest.approx((3.3, 2.0, 3.0), abs=0.4)
    assert stack.ground().heights.min() < -0.1

    emptied = stack.move(DUMP)
    assert emptied.bodies[0].payload_volume == emptied.ledger.ground == 0
    assert stack.caught_up("body_soil").width == 0
    ground = stack.ground()
    assert ground.y[ground.heights.min(axis=0).argmin()] == pytest.approx(2.0, abs=0.6)
    assert ground.y[ground.heights.max(axis=0).argmax()] == pytest.approx(-3.0, abs=0.6)


def test_late_subscribers_get_what_the_core_gives_for_the_same_poses(stack):
    stack.start()
    stack.move(DIG)
    expected = stepped_directly(DIG)
    ground = stack.ground()
    assert np.array_equal(ground.heights, expected.heights().astype(np.float32))
    assert ground.x == pytest.approx(expected.terrain.x)
    load = message_arrays.points(stack.caught_up("body_soil"))
    assert np.array_equal(load, expected.bodies["scoop"].soil_points().astype(np.float32))

    deepest = expected.heights().min()
    viewer = Viewer.of(stack)
    stack.wait_until(lambda: viewer.lowest() == np.float32(deepest) and viewer.named("bodies/scoop"))
    (tool,) = viewer.named("bodies/scoop")
    shape = expected.bodies["scoop"].shape
    assert {marker.header.frame_id for marker in viewer.named("terrain")} == {"map"}
    assert (tool.ns, tool.header.frame_id, tool.frame_locked) == ("bodies/scoop", "bucket_link", True)
    assert np.array_equal(message_arrays.triangles(tool), shape.vertices[shape.faces])


def test_a_swing_sent_in_one_burst_cuts_an_arc(stack):
    stack.start()
    # 4 m from the axis, 0.2 m deep, facing along the swing.
    stack.send_static(
        ("map", "base", Transform(1.0)), ("cab", "bucket_link", yawed(math.pi / 2, 4.0, 0.0, 0.8))
    )
    for angle in np.linspace(-0.9, 0.9, 60):
        stack.send(("base", "cab", yawed(angle)))
    ground = stack.ground()
    along_x = ground.heights[:, np.abs(ground.y).argmin()]
    on_arc, on_chord = np.interp([1 + 4.2, 1 + 4 * math.cos(0.9)], ground.x, along_x)
    assert on_arc < -0.05
    assert on_chord >= 0


def test_reset_restores_the_site_and_digging_goes_on(stack):
    stack.start()
    first = stack.move(DIG).ledger
    stack.ground()
    assert stack.call(Trigger, "reset").success
    assert stack.latest("state", lambda state: not state.bodies).ledger.ground == 0
    assert not stack.ground().heights.any()
    stack.latest("body_soil", lambda cloud: cloud.width == 0)

    stack.stamp = SECOND // 2  # as when a bag starts again
    assert stack.move(DIG).ledger == first


def test_bad_poses_are_dropped_and_counted(stack):
    stack.start()
    bad = [Transform(math.nan), Transform(math.inf), Transform(z=3.0, qw=0.0), Transform(z=-500.0)]
    state = stack.move([bad[-1], IN_THE_AIR, *bad, pitched(0.1, 1.0, 0.0, 3.0)])
    assert state.dropped_poses == 5
    assert state.bodies[0].pose.position.x == 1.0
    assert not stack.ground().heights.any()
    assert "dropped a pose" in stack.output


def test_dropped_poses_are_counted_even_when_no_pose_is_good(stack):
    stack.start()
    for _ in range(3):
        stack.send(("map", "bucket_link", Transform(z=3.0, qw=0.0)))
    assert stack.latest("state", lambda state: state.dropped_poses == 3).bodies == []


def test_a_missing_frame_is_named_with_those_that_exist_and_may_come_late(stack):
    stack.start()
    stack.send_static(("map", "base_link", Transform()))
    stack.wait_until(lambda: "'bucket_link' to 'map' (frames: base_link, map)" in stack.output)
    assert len(stack.move([IN_THE_AIR]).bodies) == 1


def test_a_best_effort_tf_publisher_is_reported(stack):
    stack.start()
    stack.node.create_publisher(TFMessage, "tf", qos_profile_sensor_data)
    stack.wait_until(lambda: "/tf: stack publishes best effort" in stack.output)


def test_slow_rates_lose_no_pose_and_keep_no_subscriber_waiting_for_a_turn(stack):
    stack.start("-p", "rates.step:=1", "-p", "rates.map:=0.01", "-p", "rates.body_soil:=0.01")
    stack.first("terrain")
    stack.diagnostics(lambda _: True)
    stack.move(DIG)
    stack.diagnostics(lambda _: True)
    assert np.array_equal(stack.ground().heights, stepped_directly(DIG).heights().astype(np.float32))


def test_parameters_are_described_typed_and_read_only(stack):
    stack.start("-p", "scoop.width:=1")
    names = [parameter.name for parameter in parameters_for(VALUES)]
    assert set(names) <= set(stack.call(ListParameters, "list_parameters").result.names)
    described = stack.call(DescribeParameters, "describe_parameters", names=names).descriptors
    assert all(each.description and each.additional_constraints and each.read_only for each in described)
    (limits,) = described[names.index("soil.repose_angle")].floating_point_range
    assert (limits.from_value, limits.to_value) == (0.1, 1.4)

    width, joint = stack.call(GetParameters, "get_parameters", names=["scoop.width", "scoop.joint"]).values
    assert (width.double_value, list(joint.double_array_value)) == (1.0, [0.0, 0.0, 0.0])
    change = Parameter("soil.repose_angle", value=0.5).to_parameter_msg()
    assert not stack.call(SetParameters, "set_parameters", parameters=[change]).results[0].successful


@pytest.mark.parametrize("parameters", [None, "/**: {ros__parameters: {bodies: []}}"])
def test_it_starts_with_no_bodies_and_says_that_nothing_will_dig(stack, parameters):
    stack.start(parameters=parameters)
    assert message_arrays.elevation(stack.latest("terrain")).heights.shape == (400, 400)
    stack.wait_until(lambda: "'bodies' is empty" in stack.output)


def test_a_file_from_windows_works(stack):
    stack.start(parameters="\ufeff" + PARAMETER_FILE.replace("0.05", "1e-1").replace("\n", "\r\n"))
    assert message_arrays.elevation(stack.latest("terrain")).heights.shape == (160, 120)


@pytest.mark.parametrize(
    ("written", "instead", "cause"),
    [
        ("cell_size", "cellsize", "unknown parameter terrain.cellsize: did you mean terrain.cell_size?"),
        ("0.6}", "35}", "soil.repose_angle must be a number from 0.1 to 1.4 (rad), not 35"),
        ("[0, 0, 0]", "[0, 0.0, -1]", "line 10: ROS does not mix integers and decimals in a list"),
        ("[0, 0, 0]", "[]", "scoop.joint must be a list of 3 finite numbers"),
        ("/**:", "soilsim:", "has parameters for /soilsim, but this node is /site_"),
        ("frame_id: map", "use_sim_time: 1", "use_sim_time"),
    ],
)
def test_a_bad_parameter_stops_the_start_with_one_line(stack, written, instead, cause):
    stack.launch(parameters=PARAMETER_FILE.replace(written, instead))
    assert stack.process.wait(TIMEOUT) == 1
    (line,) = stack.output.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--params-file", "site.yaml"], "--ros-args"),
        (["--ros-args", "--param-file", "site.yaml"], "--param-file"),
        (["--ros-args", "-p", "terrain.size:=[4,4.0]"], "terrain.size"),
        (["--ros-args", "--params-file", "absent.yaml"], "absent.yaml: No such file"),
    ],
)
def test_a_bad_command_line_stops_the_start(ros, tmp_path, arguments, cause):
    (tmp_path / "site.yaml").write_text(PARAMETER_FILE)
    command = [program("soilsim_node"), *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=TIMEOUT)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_in_mid_dig_however_often_it_is_told(stack, stop):
    stack.start()
    for pose in DIG:
        stack.send(("map", "bucket_link", pose))

    for _ in range(TIMEOUT * 100):
        stack.process.send_signal(stop)
        time.sleep(0.01)
        if stack.process.poll() is not None:
            break
    assert stack.process.returncode == 0
    assert "Traceback" not in stack.output


def test_the_rviz_config_shows_topics_that_the_node_has(stack):
    stack.start()
    config = yaml.safe_load((get_package_share_path("soilsim") / "config" / "soilsim.rviz").read_text())
    shown = {each["Topic"]["Value"]: each["Class"] for each in config["Visualization Manager"]["Displays"]}
    for topic in ("soilsim/markers", "soilsim/rviz_body_soil", "soilsim/rviz_terrain_cloud"):
        (publisher,) = stack.wait_until(partial(stack.node.get_publishers_info_by_topic, topic))
        assert publisher.topic_type.rpartition("/")[2] == shown[topic].rpartition("/")[2]


def test_out_of_memory_it_says_so_and_exits_cleanly(stack):
    stack.start(parameters=file_of(VALUES | {"terrain.size": [800.0, 800.0], "max_speed": 1e6}))
    pages = int(Path(f"/proc/{stack.process.pid}/statm").read_text().split()[0])
    # The room is for the burst of messages: a thread of DDS aborts the process if it is the first to run out.
    limit = pages * resource.getpagesize() + (32 << 20)
    resource.prlimit(stack.process.pid, resource.RLIMIT_AS, (limit, limit))
    # A drag to and fro over ever more ground takes far more than that.
    for row in range(400):
        for _ in range(2):
            stack.send(("map", "bucket_link", Transform(390.0 * (-1) ** row, 1.9 * row - 390, 0.99)))
    assert stack.process.wait(TIMEOUT) == 1, stack.output
    assert "out of memory, so the node stops" in stack.output
    assert "Traceback" not in stack.output
