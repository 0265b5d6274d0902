"""The installed node with a user's own machines and site, over DDS."""

import math

import numpy as np
import pytest
from grid_map_msgs.msg import GridMap
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from samples import DIG, DUMP, URDF, VALUES, file_of, path, pitched
from sensor_msgs.msg import PointCloud2
from soilsim.srv import AddBody, Load, RemoveBody, Save
from std_msgs.msg import String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from viewer import Viewer

from soilsim_core import Terrain
from soilsim_ros.node import messages, qos
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.transform import Transform

SCOOP = {name: value for name, value in VALUES.items() if not name.startswith("terrain")}


def describe(stack, topic, description):
    publisher = stack.node.create_publisher(String, topic, qos.LATCHED)
    publisher.publish(String(data=description))
    return publisher


def loads(state):
    return {body.name: body.payload_volume for body in state.bodies}


def test_a_truck_is_added_filled_saved_tipped_restored_and_removed(stack):
    stack.start("-p", "save_folder:=saves")
    describe(stack, "truck/robot_description", URDF)
    assert stack.call(AddBody, "add_body", name="bed", topic="truck/robot_description").success
    parked = Transform(2.5, -3.0, 0.5)
    stack.send(("map", "bed", parked))
    stack.latest("state", lambda state: "bed" in loads(state))
    full = loads(stack.move([*DIG, *DUMP]))
    assert full["bed"] > 0.4
    assert stack.call(Save, "save", name="full").success
    refused = stack.call(Save, "save", name="full")
    assert (refused.success, "set overwrite" in refused.message) == (False, True)

    away = Transform(-4.0, -3.0, 2.0)
    for pose in path(parked, away, pitched(0.9, *away.position), away):
        stack.send(("map", "bed", pose))
    assert loads(stack.caught_up("state"))["bed"] < 0.01

    assert stack.call(Load, "load", name="full").success
    restored = stack.latest("state", lambda s: loads(s) == full and s.bodies[0].pose.position.x == away.x)
    assert restored.ledger.ground == -full["bed"]

    viewer = Viewer.of(stack)
    stack.wait_until(lambda: viewer.names() >= {"bodies/bed", "loads/bed", "forces/bed"})
    assert stack.call(RemoveBody, "remove_body", name="bed").success
    assert stack.latest("state", lambda state: "bed" not in loads(state)).ledger.ground == 0
    stack.wait_until(lambda: viewer.names() == {"terrain", "bodies/scoop"})


def test_a_real_bed_empties_at_its_joint_limit_once_clear_of_its_pile(stack, shared):
    machines = shared / "data/machines"
    describe(stack, "robot_description", (machines / "ic120_description/urdf/ic120_gazebo.urdf").read_text())
    bed = {"bodies": ["scoop", "bed"], "bed.link": "vessel_pin_link", "bed.package_paths": [str(machines)]}
    stack.start(parameters=file_of(VALUES | bed))
    parked = Transform(2.0, -3.0, 0.95)
    stack.send(("map", "vessel_pin_link", parked))
    stack.latest("state", lambda state: "bed" in loads(state))
    # The bucket keeps clear of the slot behind the front wall, which still holds soil at 65°.
    lift = path(DUMP[-1], DUMP[-1]._replace(z=6.0))
    assert loads(stack.move([*DIG, *DUMP, *lift]))["bed"] > 0.4
    tipped = pitched(-math.radians(65), -4.0, -3.0, 0.95)
    for pose in path(parked, parked._replace(x=-4.0), tipped, tipped._replace(x=-1.0)):
        stack.send(("map", "vessel_pin_link", pose))
    assert loads(stack.caught_up("state"))["bed"] == 0


def test_naming_the_link_is_enough_though_its_description_is_late_broken_or_changed(stack):
    stack.start(parameters=file_of({"bodies": ["bed"]}))
    stack.send_static(("map", "bed", Transform(z=1.0)))
    stack.call(AddBody, "add_body", name="mistaken", topic="~/state")
    stack.wait_until(lambda: "mistaken cannot read" in stack.output)
    publisher = describe(stack, "/robot_description", "<robot")
    stack.wait_until(lambda: "bed has no shape, since /robot_description will not do" in stack.output)

    viewer = Viewer.of(stack)

    def length_is(length):
        return lambda: (
            viewer.named("bodies/bed")
            and np.ptp(viewer.triangles("bodies/bed")[..., 0]) == pytest.approx(length)
        )

    publisher.publish(String(data=URDF))
    stack.wait_until(length_is(4))
    stack.latest("state", lambda state: state.bodies)
    publisher.publish(String(data=URDF.replace('"bed"', '"cab"')))
    stack.wait_until(lambda: "bed keeps its shape" in stack.output)
    describe(stack, "robot_description", URDF.replace('"4 3', '"6 3'))
    stack.wait_until(length_is(6))


def test_a_site_at_utm_coordinates_keeps_its_holes_and_its_precision(stack):
    east, north = 512_345.25, 5_391_234.75
    heights = np.zeros((200, 160))
    heights[:20, :20] = np.nan
    Terrain.from_heights(heights, 0.05, (east, north)).save(stack.folder / "site.tif")
    static = []
    stack.node.create_subscription(TFMessage, "tf_static", static.append, qos.TF_STATIC)
    stack.start(parameters=file_of(SCOOP | {"terrain.file": "site.tif"}))
    stack.move([Transform(east, north) @ pose for pose in DIG])

    ground = stack.ground()
    assert np.array_equal(np.isnan(ground.heights), np.isnan(heights))
    assert ground.x[0] == pytest.approx(east - 4.975, abs=1e-6)
    viewer = Viewer.of(stack)
    stack.wait_until(lambda: viewer.area() == pytest.approx((199 * 159 - 20 * 20) * 0.05**2, abs=0.01))
    assert viewer.triangles("terrain")[..., 1].max() == pytest.approx(north + 3.975, abs=1e-5)

    cloud = stack.caught_up("body_soil")
    (link,) = stack.wait_until(lambda: static)[0].transforms
    assert (link.header.frame_id, link.child_frame_id) == ("map", cloud.header.frame_id)
    rows = np.unique(message_arrays.points(cloud)[:, 1].round(3))
    assert np.diff(rows) == pytest.approx(0.05, abs=0.002)
    assert link.transform.translation.y + rows.mean() == pytest.approx(north + 2, abs=0.1)


def test_the_first_latched_grid_map_is_the_site_for_good(stack):
    def survey(height):
        terrain = Terrain.flat(size=(12.0, 12.0), cell_size=0.05)
        return messages.grid_map(
            messages.header("map", 0), terrain, {"elevation": np.full(terrain.shape, height)}
        )

    publisher = stack.node.create_publisher(GridMap, "survey", qos.LATCHED)
    publisher.publish(survey(0.125))
    stack.start(parameters=file_of(SCOOP | {"terrain.grid_map": "survey"}))
    publisher.publish(survey(1.0))
    assert stack.move(DIG).ledger.carried > 0.4
    stack.latest("terrain", lambda message: min(message.data[0].data) < 0)
    assert stack.call(Trigger, "reset").success
    stack.latest("terrain", lambda message: set(message.data[0].data) == {0.125})


@pytest.mark.parametrize(
    "profile", [QoSProfile(depth=1), qos_profile_sensor_data], ids=["reliable", "sensor"]
)
def test_a_volatile_cloud_waits_for_tf_to_place_it(stack, profile):
    stack.launch(parameters=file_of({"terrain.point_cloud": "scan", "terrain.cell_size": 0.5}))
    points = np.array([(x, y, -1.0) for x in range(11) for y in range(5)])
    cloud = messages.point_cloud(messages.header("lidar", 0), points)
    publisher = stack.node.create_publisher(PointCloud2, "scan", profile)
    timer = stack.node.create_timer(0.1, lambda: publisher.publish(cloud))
    assert "no site has come yet" in stack.call(Save, "save", name="early").message
    stack.wait_until(lambda: "TF does not connect 'lidar' to 'map'" in stack.output)
    timer.cancel()
    stack.send_static(("map", "lidar", Transform(100.0, 0.0, 3.0)))
    ground = message_arrays.elevation(stack.latest("terrain"))
    assert (ground.x.mean(), ground.y.mean()) == pytest.approx((105, 2), abs=0.5)
    assert np.nanmin(ground.heights) == np.nanmax(ground.heights) == 2
