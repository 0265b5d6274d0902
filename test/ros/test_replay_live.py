"""A bag must end as the installed node does when it gets the same messages over DDS."""

import subprocess

import numpy as np
import pytest
from ament_index_python import get_package_prefix
from grid_map_msgs.msg import GridMap
from rclpy.serialization import serialize_message
from recordings import (
    JUMPS,
    LATER,
    MOTIONS,
    TWO_BODIES,
    crossing,
    drag,
    link,
    merged,
    noisy,
    stamp,
    still,
    tool,
)
from samples import DIG, DUMP, STRATA, URDF, VALUES, bucket, file_of, rockhead
from soilsim.srv import Save
from std_msgs.msg import String
from std_srvs.srv import Trigger

pytest.importorskip("rosbags")

from replaying import arguments, bag_of, description, final, on_tf, replayed

from soilsim_core import Simulator, Terrain
from soilsim_ros.node import messages, qos
from soilsim_ros.replay.message_types import GRID_MAP, typestore

pytestmark = pytest.mark.usefixtures("in_tmp_path")

LIVE = {"use_sim_time": True, "save_folder": ".", "rates.map": 0.01, "soil.preset": "loam"}
RECORDINGS = {
    "two bodies": crossing((0.2, 0.0, 0.1)),
    "stamps out of order": MOTIONS["stamps out of order"],
    "noise and a stray": noisy(tool(lambda time: drag(-3.0 + 5 * (time == 2))(time))),
    "a correction": JUMPS["of a link at 2 Hz"][0],
    "a loop": JUMPS["as a bag with a late link loops"][0],
}


def assert_alike(stack, replay):
    assert stack.call(Save, "save", name="live", overwrite=True).success
    live = Simulator.load(stack.folder / "live.soilsim")
    assert live.ledger.carried > 0.05
    assert vars(live.ledger) == vars(replay.ledger)
    for layer in (Simulator.heights, Simulator.materials, Simulator.compaction):
        assert layer(live).tobytes() == layer(replay).tobytes()
    assert live.bodies.keys() == replay.bodies.keys()
    for name, body in live.bodies.items():
        assert body.soil_points().tobytes() == replay.bodies[name].soil_points().tobytes()
        assert body.force.tobytes() == replay.bodies[name].force.tobytes()


def test_a_bag_ends_bit_for_bit_as_the_node_does(stack):
    values = TWO_BODIES | LIVE
    stack.start(parameters=file_of(values))
    stack.set_clock(LATER)
    for name, recording in RECORDINGS.items():
        assert stack.call(Trigger, "reset").success
        stack.latest("state", lambda state: not state.bodies and not state.dropped_poses)
        stack.play(recording)
        followed = values if name == "two bodies" else VALUES | LIVE  # the node waits for the other in vain
        assert_alike(stack, replayed(bag_of(on_tf(recording), name), followed, "--overwrite"))


def test_so_does_the_installed_command_with_strata_and_with_a_site_and_a_truck_from_topics(stack):
    rockhead().save(STRATA["bedrock.file"])
    values = (
        LIVE
        | STRATA
        | {"terrain.grid_map": "/survey", "bodies": ["scoop", "bed"]}
        | bucket("scoop", "bucket_link")
    )
    site = Terrain.flat(size=(14.0, 12.0), cell_size=0.05)
    ground = 0.1 * np.add.outer(np.sin(site.x), np.cos(site.y))
    survey = messages.grid_map(messages.header("map", 0), site, {"elevation": ground})
    poses = DIG + DUMP
    work = merged(
        link("map", "bucket_link", lambda time: poses[round(time * 20)], 0, (len(poses) - 1) / 20, rate=20),
        link("map", "bed", still(2.5, -3.0, 0.5), 0, (len(poses) - 1) / 20, rate=20),
    )

    stack.node.create_publisher(GridMap, "/survey", qos.LATCHED).publish(survey)
    stack.node.create_publisher(String, "robot_description", qos.LATCHED).publish(String(data=URDF))
    stack.start(parameters=file_of(values))
    stack.wait_until(lambda: "bed has the shape" in stack.output)
    stack.set_clock(LATER)
    stack.play(work)

    recorded = typestore().deserialize_cdr(serialize_message(survey), GRID_MAP)
    bag = bag_of([(stamp(-1), "/survey", recorded), description(stamp(-1), URDF), *on_tf(work)])
    subprocess.run([f"{get_package_prefix('soilsim')}/bin/soilsim", *arguments(bag, values)], check=True)
    assert final().bodies["bed"].payload_volume > 0.3
    assert min(final().ledger.dug) > 0
    assert_alike(stack, final())
