"""The messages that the node serialises itself must read back, through ROS, as their definitions say."""

import math

import pytest
from geometry_msgs.msg import Vector3, WrenchStamped
from rclpy.serialization import deserialize_message, serialize_message
from recordings import JUMPS, Player, stamp
from samples import VALUES, bucket
from soilsim.msg import BodyState, Ledger, State

from soilsim_core import Terrain
from soilsim_ros.node import messages, step_messages
from soilsim_ros.session.wrenches import Wrench
from soilsim_ros.tf.transform import Transform

NAMES = ["n" * length for length in range(1, 9)]  # which need each amount of padding


def read(serialized, kind):
    message = deserialize_message(serialized, kind)
    assert len(serialize_message(message)) == len(serialized)
    return message


@pytest.mark.parametrize("frame", [*NAMES, "löffel"])
def test_a_wrench(frame):
    felt = Wrench(frame, -1_500_000_001, (1.0, 2.0, 3.0), (4.0, 5.0, 6.0))
    expected = WrenchStamped(header=messages.header(frame, felt.stamp))
    expected.wrench.force, expected.wrench.torque = Vector3(x=1.0, y=2.0, z=3.0), Vector3(x=4.0, y=5.0, z=6.0)
    assert read(step_messages.wrench(felt), WrenchStamped) == expected


@pytest.mark.parametrize("frame", NAMES)
def test_a_state_with_no_body_and_no_design(frame):
    state = read(step_messages.state(Player(VALUES | {"frame_id": frame}).simulation), State)
    assert (state.header, state.bodies, state.ledger) == (messages.header(frame, 0), [], Ledger(dug=[0.0]))
    assert all(map(math.isnan, (state.remaining_cut, state.remaining_fill, state.share_within_tolerance)))


@pytest.mark.parametrize("strata", [{}, {"strata": ["clay"], "clay.depth": 0.1}])
def test_a_state_after_work(tmp_path, strata):
    Terrain.flat((16.0, 12.0), 1.0).save(tmp_path / "design.npy")
    values = VALUES | strata | {"bodies": ["scoop", *NAMES], "design.file": str(tmp_path / "design.npy")}
    for name in NAMES:
        values |= bucket(name, name)
    player = Player(values).play(JUMPS["in one sample"][0])
    for height, name in enumerate(NAMES, 3):
        player.send_static("map", name, Transform(5.0, 1.0, 2.0 * height, 0.1, 0.2, 0.3, 0.4))
    player.send_static("map", "broken", Transform(math.nan))
    player.simulator.pour((7.9, 0.0), 0.5)

    cut_fill = player.simulation.site.cut_fill
    cut, fill = cut_fill.remaining()
    assert read(step_messages.state(player.simulation), State) == State(
        header=messages.header("map", stamp(4)),
        bodies=[
            BodyState(
                name=name,
                pose=messages.pose(Transform.of(body.pose)),
                payload_volume=body.payload_volume,
                stamp=messages.time(stamp(4) if name == "scoop" else 0),
                jumps=int(name == "scoop"),
                payload_mass=body.payload_mass,
                work=body.work,
                soil_volume=body.soil_volume,
            )
            for name, body in player.simulator.bodies.items()
        ],
        ledger=Ledger(**vars(player.simulator.ledger)),
        dropped_poses=1,
        remaining_cut=cut,
        remaining_fill=fill,
        share_within_tolerance=cut_fill.share_within_tolerance(),
    )
    assert list(player.simulator.bodies) == ["scoop", *NAMES]
