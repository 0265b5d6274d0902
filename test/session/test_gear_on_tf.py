"""Wheels and tracks that follow TF, with no ROS."""

import math

import numpy as np
import pytest
from recordings import LATER, Player, link, merged, noisy, switch
from samples import yawed
from service_requests import request
from vehicles import SINKAGE, SITE, TRACK, TRACKED, WHEEL, curve, rolled, rolling, with_bodies

from soilsim_core import Track, Wheel
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.wrenches import wrench_on
from soilsim_ros.tf.transform import Transform

RUT = pytest.approx(-SINKAGE, abs=0.004)


def driven(pose_at, end=4.0, values=TRACKED):
    return Player(values).play(link("map", "base_link", pose_at, 0, end))


def height_at(player, x, y):
    return player.heights(x - 0.04, y - 0.04, x + 0.04, y + 0.04).mean()


def commands_of(player):
    return Commands(player.simulation, lambda: LATER)


def test_two_tracks_in_one_frame_leave_two_ruts_round_a_curve():
    player = driven(curve, 8.0)
    for angle in (0.3, 0.9, 1.5):
        across = [height_at(player, r * math.sin(angle), -r * math.cos(angle)) for r in (3.2, 4.0, 4.8)]
        assert across == [RUT, 0, RUT]
    assert player.warnings == []
    player.simulator.check()


@pytest.mark.parametrize("way", [1, -1])
def test_a_belt_runs_so_that_its_track_does_not_slip(way):
    player = driven(lambda time: yawed(2.0, way * time * math.cos(2), way * time * math.sin(2), 0.0))
    along, _, load = wrench_on(player.simulation, "left").force
    assert load > 10_000
    assert 0 < -way * along < 0.1 * load  # a locked belt would drag with most of it


def test_a_jump_leaves_no_rut_and_runs_no_belt():
    player = driven(switch(1.0, lambda time: Transform(time - 6), lambda _: Transform(4.0)), 1.2)
    assert player.simulation.stepper.records["left"].jumps == 1
    assert not player.heights(-3, -2, 2, 2).any()
    along, _, load = wrench_on(player.simulation, "left").force
    assert abs(along) < 0.01 * load


def test_an_offset_and_a_turn_give_the_pose_and_the_wrench_of_the_frame():
    """The same track, in a frame of its own and in the machine's."""
    mount = yawed(math.pi / 2, 0.3, 0.8, -SINKAGE)
    values = with_bodies(left=TRACK | {"offset": list(mount.position), "rpy": [0, 0, math.pi / 2]})
    mounted = driven(curve, 1.0, values)
    bare = driven(lambda time: curve(time) @ mount, 1.0, with_bodies(left=TRACK))
    assert mounted.simulator.heights() == pytest.approx(bare.simulator.heights(), abs=1e-4)
    assert mounted.simulation.stepper.pose_of(mounted.simulator.bodies["left"]) == pytest.approx(curve(1.0))
    ours, theirs = wrench_on(mounted.simulation, "left"), wrench_on(bare.simulation, "left")
    turn = Transform(0.0, 0.0, 0.0, *mount.orientation)
    force = turn.apply(*theirs.force)
    assert ours.force == pytest.approx(force, rel=1e-3)
    assert ours.torque == pytest.approx(
        turn.apply(*theirs.torque) + np.cross(mount.position, force), rel=1e-3
    )


def test_rpy_is_that_of_a_urdf():
    mount = (
        read_settings(with_bodies(tyre=WHEEL | {"rpy": [math.pi / 2, math.pi / 2, math.pi]}))
        .bodies["tyre"]
        .mount
    )
    assert mount.apply_to_all(np.eye(3)) == pytest.approx(np.array([(0, 0, -1), (-1, 0, 0), (0, 1, 0)]))


def pull_of(player):
    force = player.simulator.bodies["tyre"].force
    return force[0] / force[2]


def test_a_wheel_pulls_by_its_spin_on_tf_about_whichever_axis():
    locked, free, spinning = (
        pull_of(Player(with_bodies(tyre=WHEEL)).play(rolled(speed=4.0, spin=spin))) for spin in (0, 1, 2)
    )
    assert locked < -0.5 < free < 0.1 < spinning
    about_z = Player(with_bodies(tyre=WHEEL | {"rpy": [math.pi / 2, 0, 0]}))
    assert pull_of(about_z.play(rolled(speed=4.0, spin=2, axis="qz"))) == pytest.approx(spinning, rel=0.02)


@pytest.mark.parametrize(("speed", "spin", "rate"), [(12.0, 1, 50), (1.0, 30, 50), (8.0, 1, 10)])
@pytest.mark.parametrize("noise", [0.0, 0.002])
def test_a_fast_wheel_leaves_a_whole_rut_and_never_jumps(speed, spin, rate, noise):
    chassis, joint = rolling(speed, spin, rate)
    player = Player(with_bodies(tyre=WHEEL)).play(merged(chassis, noisy(joint, noise / 10, noise)))
    assert player.warnings == []
    assert player.heights(-4, -0.04, 4, 0.04) == RUT


def test_a_wheel_that_is_moved_still_jumps():
    _, joint = rolling(4.0)
    moved = link("map", "base_link", switch(1, lambda _: Transform(-5.0), lambda _: Transform(5.0)), 0, 2)
    player = Player(with_bodies(tyre=WHEEL)).play(merged(moved, joint))
    assert player.simulation.stepper.records["tyre"].jumps == 1
    assert not player.heights(-4, -1, 4, 1).any()


def test_the_service_adds_either_and_tells_a_smooth_belt_from_the_default():
    player = Player(SITE)
    for name, fields in {
        "tyre": WHEEL | {"lug_height": 0.03},
        "steel": TRACK | {"offset": [0.0, 2.0, 0.0]},
        "rubber": TRACK | {"grouser_height": 0.0},
    }.items():
        commands_of(player).add_body(request("AddBody", name=name, **fields))
    player.send_static("map", "base_link", Transform(1.0))
    player.send_static("map", "wheel_link", Transform(-4.0, 0.0, 0.5))
    bodies = player.simulator.bodies
    assert {name: repr(body.shape) for name, body in bodies.items()} == {
        "tyre": repr(Wheel(0.5, 0.4, 0.03)),
        "steel": repr(Track(2.0, 0.4, 0.6)),
        "rubber": repr(Track(2.0, 0.4, 0.6, 0.0)),
    }
    assert bodies["steel"].pose.position == (1.0, 2.0, 0.0)


def test_a_load_keeps_the_ruts_and_replaces_a_track_with_other_grousers(tmp_path):
    values = TRACKED | {"save_folder": str(tmp_path)}
    first = driven(curve, 2.0, values)
    commands_of(first).save(request("Save", name="ruts")).result()
    second = Player(values | {"right.grouser_height": 0.05})
    answer = Commands(second.simulation, lambda: 0).load(request("Load", name="ruts"))
    assert answer == "Loaded ruts. right was saved with another shape, so its load is dropped."
    second.simulator = second.simulation.simulator
    assert np.array_equal(second.simulator.heights(), first.simulator.heights())
    assert second.simulation.stepper.pose_of(second.simulator.bodies["left"]) == pytest.approx(curve(2.0))
    second.play(link("map", "base_link", curve, 2, 6))
    assert second.simulator.bodies["right"].shape.grouser_height == 0.05
    assert [height_at(second, r * math.sin(1), -r * math.cos(1)) for r in (3.2, 4.8)] == [RUT, RUT]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (WHEEL | {"length": 2.0}, r"gear\.length is for shape track, but gear\.shape is wheel"),
        (WHEEL | {"lug_height": 0.6}, "gear: lug_height"),
        (WHEEL | {"radius": 500}, r"gear\.radius must be a number from 0.005 to 100"),
        (TRACK | {"rpy": [0.0, math.nan, 0.0]}, r"\[roll, pitch, yaw\] \(rad\)"),
        (TRACK | {"offset": [0, 800, 0]}, r"gear: offset"),
        ({"shape": "track", "length": 2.0, "width": 0.4}, r"gear\.height is missing"),
    ],
)
def test_a_bad_value_is_named(keys, message):
    with pytest.raises(ParameterError, match=message):
        read_settings(with_bodies(gear=keys))


def test_only_a_wheel_that_is_too_narrow_for_the_cells_gets_advice():
    small = WHEEL | {"radius": 0.15, "width": 0.1}
    assert Player(with_bodies(tyre=small)).warnings == []
    (advice,) = Player(with_bodies(tyre=small | {"width": 0.06})).warnings
    assert advice.endswith("set terrain.cell_size to 0.03 or less")
