"""Wrenches, maps and their services, from the installed node over DDS."""

import math
from copy import copy

import numpy as np
import pytest
from grid_map_msgs.msg import GridMap
from grid_map_msgs.srv import GetGridMap
from landxml_writing import DITCH, landxml, surface
from rclpy.qos import QoSProfile
from samples import DIG, DUMP, VALUES, file_of
from soilsim.srv import AddBody, Load, Pour, RemoveBody, Save
from std_srvs.srv import Trigger

from soilsim_core import Terrain
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform

BLADE = {
    "shape": "blade",
    "joint": [0.0, 0.0, 0.5],
    "base": [0.0, 0.0, 1.0],
    "teeth": [0.3, 0.0, 0.0],
    "width": 2.0,
}


def volume_is(volume):
    return lambda message: math.isclose(message_arrays.elevation(message).volume, volume, abs_tol=1e-4)


def test_a_wrench_resists_the_cut_weighs_the_load_and_ends_with_a_reset(stack):
    stack.start()
    stack.move(DIG[:35])
    cutting = stack.caught_up("scoop/wrench")
    assert cutting.header.frame_id == "bucket_link"
    assert cutting.wrench.force.x < -1000

    (scoop,) = stack.move(DIG[35:]).bodies
    assert scoop.payload_mass == pytest.approx(1600 * scoop.payload_volume)
    assert scoop.work > 9.81 * scoop.payload_mass * 2
    lifted = stack.caught_up("scoop/wrench").wrench
    assert lifted.force.z == pytest.approx(-9.81 * scoop.payload_mass * math.cos(0.62))
    assert lifted.torque.y > 0

    stack.call(Trigger, "reset")
    stack.latest("scoop/wrench", lambda message: message.wrench.force.z == 0)


def test_a_bodys_topics_come_and_go_with_it(stack):
    def publishers(body):
        topics = ("wrench", "terrain", "terrain_cloud")
        return [stack.node.count_publishers(f"soilsim/{body}/{topic}") for topic in topics]

    stack.start()
    for name in ("state", "_", "a__b", "x" * 150):
        assert stack.call(AddBody, "add_body", name=name, **BLADE).success
        assert stack.first(f"{name}/wrench").header.frame_id == name
    stack.wait_until(lambda: publishers("state") == [1, 1, 1])
    assert stack.call(RemoveBody, "remove_body", name="state").success
    stack.wait_until(lambda: publishers("state") == [0, 0, 0])
    assert stack.call(AddBody, "add_body", name="state", **BLADE).success
    assert stack.first("state/wrench").header.frame_id == "state"


def test_more_bodies_than_are_polled_in_a_tick_all_find_their_subscribers(stack):
    names = [f"blade_{number}" for number in range(25)]
    blades = {f"{name}.{key}": copy(value) for name in names for key, value in BLADE.items()}
    stack.start(parameters=file_of(VALUES | {"bodies": ["scoop", *names]} | blades))
    assert [stack.latest(f"{name}/wrench").header.frame_id for name in names] == names


def test_a_name_that_makes_no_topic_is_refused(stack):
    stack.start()
    longest = "x" * (247 - len(f"{stack.namespace}/soilsim//wrench"))  # the maps' names are longer still
    stack.call(AddBody, "add_body", name="mistaken", topic="~/taken/terrain")
    for name in (longest, "x" * 300, "taken"):
        answer = stack.call(AddBody, "add_body", name=name, **BLADE)
        assert not answer.success
        assert f"cannot publish ~/{name}/" in answer.message
        assert not stack.call(RemoveBody, "remove_body", name=name).success
    stack.wait_until(lambda: not stack.node.count_publishers("soilsim/taken/wrench"))


@pytest.mark.parametrize("profile", [{}, {"profile": QoSProfile(depth=1)}], ids=["latched", "volatile"])
def test_the_first_message_that_a_late_subscriber_gets_shows_the_present(stack, profile):
    stack.start()
    for poured in (1, 2, 3):
        stack.move([Transform(z=9.0)])
        stack.call(Pour, "pour", x=3.0, y=3.0, volume=1.0)
        assert message_arrays.elevation(stack.first("terrain", **profile)).volume == pytest.approx(
            poured, abs=1e-4
        )
        stack.diagnostics(lambda _: True)
        stack.diagnostics(lambda _: True)  # by which the node has seen the subscriber leave


def test_a_subscriber_that_takes_anothers_place_gets_the_present_too(stack):
    stack.start()
    maps = []
    for count in range(1, 9):
        subscription = stack.node.create_subscription(GridMap, "soilsim/terrain", maps.append, 1)
        stack.wait_until(lambda count=count: len(maps) >= count)
        stack.node.destroy_subscription(subscription)


def test_a_map_is_sent_only_for_a_change_or_a_new_subscriber(stack):
    stack.start()
    maps = []
    stack.node.create_subscription(GridMap, "soilsim/terrain", maps.append, 10)
    stack.wait_until(lambda: maps)
    for x in range(2):
        stack.move([Transform(x / 10, 0.0, 9.0)])
        stack.diagnostics(lambda _: True)
    assert len(maps) == 1
    assert nanoseconds(stack.first("terrain", QoSProfile(depth=1)).header.stamp) == stack.stamp


def test_a_large_site_has_an_overview_a_window_on_each_body_and_any_part_on_request(stack):
    stack.start(parameters=file_of(VALUES | {"terrain.size": [200.0, 200.0], "maps.layers": ["loose_depth"]}))
    stack.latest("terrain")
    away = Transform(60.0, -70.0)
    dug = stack.move([away @ pose for pose in DIG]).ledger.ground
    window = stack.latest("scoop/terrain", volume_is(dug))
    assert (window.layers, window.basic_layers) == (["elevation", "loose_depth"], ["elevation"])
    near = message_arrays.elevation(window)
    assert (near.cell_size, near.heights.shape) == (0.05, (256, 256))
    assert (near.x.mean(), near.y.mean()) == pytest.approx((63.0, -68.0), abs=1.5)

    centre = window.info.pose.position
    part = stack.call(
        GetGridMap, "get_map", position_x=centre.x, position_y=centre.y, length_x=12.8, length_y=12.8
    )
    assert part.map.layers == ["elevation", "loose_depth", "change"]
    assert (part.map.info, part.map.data[:2]) == (window.info, window.data)

    def agrees_with_the_window(points):
        inside = points[(abs(points[:, :2] - (centre.x, centre.y)) < 6.4).all(axis=1)]
        i, j = np.rint((inside[:, :2] - (near.x[0], near.y[0])) / 0.05).astype(int).T
        return inside[:, 2].min() < 0 and np.array_equal(inside[:, 2], near.heights[i, j])

    def points_of(message):
        ground = message_arrays.elevation(message)
        return np.stack([*np.meshgrid(ground.x, ground.y, indexing="ij"), ground.heights], -1).reshape(-1, 3)

    overview = stack.latest("terrain", lambda message: agrees_with_the_window(points_of(message))).info
    assert (overview.resolution, overview.length_x, overview.length_y) == (0.4, 200.0, 200.0)
    for topic, count in (("terrain_cloud", 500**2), ("scoop/terrain_cloud", 256**2)):
        cloud = stack.first(topic)
        assert cloud.width == count
        assert agrees_with_the_window(message_arrays.points(cloud))

    assert stack.call(GetGridMap, "get_map", length_x=200.0, length_y=200.0).map.layers == []
    stack.wait_until(lambda: "refused ~/get_map: 4000 by 4000 cells" in stack.output)


def test_a_cloud_of_a_far_site_is_in_the_local_frame_and_has_no_holes(stack):
    heights = np.array([[1.0, 2.0], [np.nan, 4.0]])
    Terrain.from_heights(heights, 0.5, (512_345.0, 5_391_234.0)).save(stack.folder / "site.npy")
    stack.start(parameters=file_of({"terrain.file": "site.npy"}))
    cloud = stack.first("terrain_cloud")
    assert cloud.header.frame_id.endswith("soilsim/site")
    assert message_arrays.points(cloud).tolist() == [[-0.25, -0.25, 1], [-0.25, 0.25, 2], [0.25, 0.25, 4]]


def test_the_state_tells_what_is_left_to_cut_and_to_fill(stack):
    def remaining_is(cut, fill):
        return lambda state: (
            (state.remaining_cut, state.remaining_fill) == pytest.approx((cut, fill), abs=1e-4)
        )

    Terrain.from_heights(np.full((5, 4), 1.0), 1.0, (3.0, -3.0)).save(stack.folder / "bank.npy")
    design = {"design.file": "bank.npy", "maps.layers": ["cut_fill"], "save_folder": "saves"}
    stack.start(parameters=file_of(VALUES | design))
    assert remaining_is(0, 20)(stack.latest("state"))
    assert stack.latest("state").share_within_tolerance == 0
    load = stack.move(DIG).bodies[0].payload_volume
    assert remaining_is(0, 20 - load)(stack.move(DUMP))
    assert stack.call(Pour, "pour", x=4.0, y=-3.0, volume=0.25).success
    assert stack.latest("state", remaining_is(0, 19.75 - load)).ledger.poured == pytest.approx(0.25)
    assert "off the site" in stack.call(Pour, "pour", x=40.0, volume=1.0).message
    assert message_arrays.elevation(stack.first("terrain"), "cut_fill").volume == pytest.approx(
        load - 19.75, abs=1e-4
    )

    stack.call(Save, "save", name="half")
    stack.call(Trigger, "reset")
    stack.latest("state", remaining_is(0, 20))
    stack.call(Load, "load", name="half")
    stack.latest("state", remaining_is(0, 19.75 - load))


def test_with_no_design_nothing_passes_for_a_finished_job(stack):
    stack.start()
    state = stack.latest("state")
    assert np.isnan([state.remaining_cut, state.remaining_fill, state.share_within_tolerance]).all()


def test_the_state_tells_the_share_within_the_tolerance(stack):
    landxml(stack.folder / "ditch.xml", surface("ditch", *DITCH))
    stack.start(parameters=file_of(VALUES | {"design.file": "ditch.xml", "design.tolerance": 0.25}))
    state = stack.latest("state")
    assert (state.remaining_cut, state.share_within_tolerance) == pytest.approx((32, 1 / 6), abs=0.01)
