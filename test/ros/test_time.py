"""Time and TF in the installed node, over DDS. It must end as the same messages do with no ROS."""

import signal

import pytest
from random_trees import RandomTree, matrix
from recordings import (
    DEEP,
    JUMPS,
    LATER,
    MOTIONS,
    TWO_BODIES,
    Player,
    crossing,
    drag,
    link,
    merged,
    noisy,
    stamp,
    still,
    swing,
    tool,
)
from robot_stack import RobotStack
from samples import SECOND, VALUES, bucket, file_of
from soilsim.srv import Save
from std_srvs.srv import Trigger

from soilsim_core import Simulator
from soilsim_ros.tf.links import KEPT_SAMPLES
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform

ON_SIM_TIME = {"use_sim_time": True, "save_folder": "."}
RECORDINGS = {
    **MOTIONS,
    **{f"a jump {name}": recording for name, (recording, _) in JUMPS.items()},
    "two bodies": crossing((0.2, 0.0, 0.1)),
    "noise and a stray": noisy(tool(lambda time: drag(-3.0 + 5 * (time == 2))(time))),
    "a body that goes silent": merged(tool(drag()), link("map", "other_link", drag(3.0), 0, 1)),
    "a jump into the ground": tool(still(z=3.0), 0, 1) + tool(still(4.0, 0.0, -1.0), 1.02, 2),
}


@pytest.fixture(scope="module")
def running(ros, tmp_path_factory):
    stack = RobotStack(tmp_path_factory.mktemp("site"))
    try:
        stack.start(parameters=file_of(TWO_BODIES | ON_SIM_TIME | {"rates.map": 0.01}))
        stack.set_clock(LATER)
        yield stack
    finally:
        stack.close()


@pytest.fixture
def fresh(running):
    """One node for many tests. Its clock stands after every stamp, so that no delay of ours matters."""
    assert running.call(Trigger, "reset").success
    running.latest("state", lambda state: not state.bodies and not state.dropped_poses)
    return running


def saved(stack):
    assert stack.call(Save, "save", name="now", overwrite=True).success
    return Simulator.load(stack.folder / "now.soilsim")


def is_at(time):
    return lambda state: nanoseconds(state.header.stamp) == stamp(time)


def values_of(array, name):
    (status,) = (each for each in array.status if each.name.endswith(f"/soilsim: {name}"))
    return {"level": status.level, "message": status.message} | {
        each.key: each.value for each in status.values
    }


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_node_ends_bit_for_bit_as_a_replay_does(fresh, name):
    state = fresh.play(RECORDINGS[name])
    replay = Player(TWO_BODIES).play(RECORDINGS[name], LATER)
    assert replay.is_like(saved(fresh))
    assert nanoseconds(state.header.stamp) == replay.simulation.stamp
    assert {body.name: (nanoseconds(body.stamp), body.jumps) for body in state.bodies} == {
        name: (record.stamp, record.jumps) for name, record in replay.simulation.stepper.records.items()
    }


def test_after_a_stall_it_catches_up(fresh):
    fresh.play(crossing()[:100])
    fresh.process.send_signal(signal.SIGSTOP)
    try:
        dropped = fresh.publish(crossing()[100:])
    finally:
        fresh.process.send_signal(signal.SIGCONT)
    fresh.latest("state", lambda state: state.dropped_poses == dropped)
    assert Player(TWO_BODIES).play(crossing(), LATER).is_like(saved(fresh))


@pytest.mark.parametrize(
    "recording",
    [swing(), merged(link("map", "odom", still(), rate=1), link("odom", "bucket_link", drag(), 0, 0.3))[:-4]],
    ids=["a swing from rest", "a slow link"],
)
def test_a_controller_in_lock_step_gets_a_wrench_for_every_stamp(stack, recording):
    stack.start(parameters=file_of(VALUES | ON_SIM_TIME))
    for now, samples in recording:
        stack.publish([(now, samples)])
        if samples[0][1] == "bucket_link":
            answer = stack.set_clock(
                now, lambda each, now=now: nanoseconds(each.header.stamp) == now, "scoop/wrench"
            )
            assert answer.header.frame_id == "bucket_link"


def test_bodies_on_a_random_tree_are_where_brute_force_puts_them(stack):
    random, frames = RandomTree(3), [f"f{number}" for number in range(1, 10)]
    values = VALUES | {"bodies": ["scoop", *frames], "max_speed": 1e9}
    for frame in frames:
        values |= bucket(frame, frame)
    stack.start(parameters=file_of(values))
    lift = Transform(z=30.0)
    static = [(parent, child, pose) for parent, child, when, pose in random.samples if when is None]
    stack.send_static(("map", "f0", lift), *static)
    stack.play([(0, [sample for sample in random.samples if sample[2]])])
    for body in stack.latest("state", lambda state: len(state.bodies) == len(frames)).bodies:
        p, q = body.pose.position, body.pose.orientation
        expected = matrix(lift) @ random.lookup("f0", body.name, nanoseconds(body.stamp))
        assert matrix(Transform(p.x, p.y, p.z, q.x, q.y, q.z, q.w)) == pytest.approx(expected, abs=1e-9)


def test_on_wall_time_a_bag_loops_a_static_link_moves_and_a_silent_body_is_left_behind(stack):
    stack.start(parameters=file_of(TWO_BODIES | {"save_folder": "."}))
    stack.play(link("map", "other_link", still(5.0, 0.0, 3.0), 3.5, 3.5))
    stack.send_static(("map", "odom", Transform(y=-3.0)))
    for jumps in (0, 1):
        stack.play(link("odom", "bucket_link", drag(0.0)))
        stack.latest("state", lambda state, n=jumps: is_at(4)(state) and state.bodies[-1].jumps == n)
    stack.send_static(("map", "odom", Transform(y=3.0)), ("map", "other_link", Transform(5.0, 0.0, 4.0)))
    stack.latest("state", lambda state: state.bodies[0].pose.position.z == 4.0)
    scoop = stack.play(link("odom", "bucket_link", drag(0.0), 4.02, 6)).bodies[-1]
    assert (scoop.pose.position.x, scoop.pose.position.y, scoop.jumps) == (1.0, 3.0, 2)
    simulator = saved(stack)
    assert not simulator.heights(simulator.terrain.window((-8.0, -1.0, 8.0, 1.0))).any()
    assert "TF went back" in stack.output


def test_the_clock_pauses_runs_back_and_leaps_and_diagnostics_tell(stack):
    stack.start(parameters=file_of(TWO_BODIES | ON_SIM_TIME))
    assert stack.play(tool(drag(), 0, 2)).bodies == []
    assert stack.set_clock(stamp(1), is_at(1)).bodies[0].pose.position.x == -4.0
    paused = stack.diagnostics(lambda array: nanoseconds(array.header.stamp) == stamp(1))
    assert is_at(1)(stack.latest("state"))
    assert values_of(paused, "body scoop")["TF age (s)"] == "-1.000"
    assert "'other_link' to 'map' (frames: bucket_link, map)" in values_of(paused, "body other")["message"]
    soil = values_of(paused, "soil")
    assert float(soil["carried (m3)"]) == pytest.approx(stack.latest("state").ledger.carried, abs=1e-6)
    assert {"mean step time (ms)", "real-time factor"} < soil.keys()

    # Too short a way back for TF alone to show.
    stack.set_clock(stamp(2), is_at(2))
    stack.set_clock(stamp(1.9))
    stack.play(tool(drag(3.0), 1.9, 3))
    assert stack.set_clock(stamp(3), is_at(3)).bodies[0].jumps == 1
    assert "TF went back by 0.10 s" in stack.output
    simulator = saved(stack)
    assert not simulator.heights(simulator.terrain.window((-8.0, -1.0, 8.0, 1.0))).any()

    backlog = tool(still(-2.0, 3.0, DEEP), 3, 3 + 2 * KEPT_SAMPLES // 50)
    stack.play(
        [
            (0, [samples[0] for _, samples in backlog[part : part + 500]])
            for part in range(0, len(backlog), 500)
        ]
    )
    stack.set_clock(LATER, lambda state: nanoseconds(state.header.stamp) == backlog[-1][0])
    scoop = values_of(
        stack.diagnostics(lambda array: values_of(array, "body scoop")["jumps"] == "2"), "body scoop"
    )
    assert "history overflowed" in scoop["last jump"]
    assert float(scoop["skipped (s)"]) > 60
    assert float(scoop["TF age (s)"]) == pytest.approx((LATER - backlog[-1][0]) / SECOND)
