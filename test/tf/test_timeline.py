from random import Random

import numpy as np
import pytest
from recordings import (
    JUMPS,
    LATER,
    MOTIONS,
    TWO_BODIES,
    Player,
    crossing,
    drag,
    link,
    merged,
    stamp,
    still,
    then,
    tool,
)
from samples import SECOND, yawed

from soilsim_core import Bucket
from soilsim_ros.tf.motion import MotionLimits
from soilsim_ros.tf.stamps import NEVER
from soilsim_ros.tf.timeline import PATIENCE, Timeline
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import TransformTree

SHAPE = Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2)
MILLIMETRE = 2**-10


@pytest.fixture
def tree():
    return TransformTree()


@pytest.fixture
def timeline(tree):
    timeline = Timeline(tree, "map", MotionLimits(15.0, 1.0))
    timeline.follow("scoop", "bucket", SHAPE)
    timeline.follow("bed", "truck", SHAPE)
    return timeline


def send(tree, parent, child, *stamps):
    for each in stamps:
        tree.add(parent, child, each, Transform(each % 100 * MILLIMETRE))


def stepped(timeline, now):
    return [(each, *waypoints) for each, waypoints in timeline.advance(now)]


def test_every_pose_is_given_once_and_none_from_the_future(tree, timeline):
    send(tree, "map", "bucket", 10, 20, 30)
    assert stepped(timeline, 25) == [(10, "scoop"), (20, "scoop")]
    assert stepped(timeline, 25) == []
    assert stepped(timeline, 30) == [(30, "scoop")]


def test_a_body_has_a_pose_at_the_stamps_of_all_its_links_once_the_slowest_gets_there(tree, timeline):
    send(tree, "map", "base", 15, 35)
    send(tree, "base", "bucket", 10, 20, 30, 40)
    places = [(each, waypoints["scoop"].pose.x / MILLIMETRE) for each, waypoints in timeline.advance(99)]
    assert places == [(15, 30), (20, 40), (30, 60), (35, 70)]
    send(tree, "map", "base", 55)
    assert stepped(timeline, 99) == [(40, "scoop")]


def test_bodies_wait_for_each_other_and_share_moments(tree, timeline):
    send(tree, "map", "bucket", 10, 20, 30)
    send(tree, "map", "truck", 10)
    assert stepped(timeline, 99) == [(10, "scoop", "bed")]
    send(tree, "map", "truck", 25, 30)
    assert stepped(timeline, 99) == [(20, "scoop"), (25, "bed"), (30, "scoop", "bed")]


def test_a_silent_body_holds_nobody_up_and_can_come_back(tree, timeline):
    send(tree, "map", "truck", 0)
    send(tree, "map", "bucket", 2 * PATIENCE)
    assert stepped(timeline, 2 * PATIENCE) == [(0, "bed"), (2 * PATIENCE, "scoop")]
    send(tree, "map", "truck", 5)
    assert stepped(timeline, 2 * PATIENCE) == [(5, "bed")]


def test_when_all_are_silent_the_last_poses_go_but_not_in_a_pause_or_straight_after_a_stall(tree, timeline):
    send(tree, "map", "truck", 0)
    send(tree, "map", "bucket", 10)
    assert [each for _ in range(100) for each in stepped(timeline, 10)] == [(0, "bed")]
    assert stepped(timeline, 10 * PATIENCE) == []
    assert [each for _ in range(10) for each in stepped(timeline, 10 * PATIENCE)] == [(10, "scoop")]


def test_a_body_on_a_clock_far_ahead_holds_nobody_up(tree, timeline):
    send(tree, "map", "truck", LATER)
    send(tree, "map", "bucket", 10)
    assert stepped(timeline, 10) == [(10, "scoop")]


def test_a_static_body_is_given_when_it_appears_and_when_it_changes(tree, timeline):
    tree.add("map", "truck", None, Transform(1.0))
    assert stepped(timeline, 10) == [(NEVER, "bed")]
    assert stepped(timeline, 20) == []
    tree.add("map", "truck", None, Transform(2.0))
    (moment,) = timeline.advance(30)
    assert moment.waypoints["bed"].pose == Transform(2.0)


def test_a_body_that_joins_late_starts_where_the_others_have_got_to(tree, timeline):
    timeline.forget("bed")
    send(tree, "map", "bucket", 10, 20, 30)
    send(tree, "map", "truck", 5, 15, 25, 35, 45)
    timeline.advance(30)
    timeline.follow("bed", "truck", SHAPE)
    send(tree, "map", "bucket", 40)
    assert stepped(timeline, 40) == [(25, "bed"), (35, "bed"), (40, "scoop")]


def test_a_body_that_is_removed_takes_its_waiting_poses_with_it(tree, timeline):
    send(tree, "map", "bucket", 10, 20)
    timeline.advance(10)
    timeline.forget("scoop")
    assert timeline.finish() == []


def core_calls(recording, tick_chance, seed=0, clock=lambda arrival: arrival):
    """All that moves a body in the simulator, with a timer that fires at random."""
    random, calls, player = np.random.default_rng(seed), [], Player(TWO_BODIES)
    for name in ("add_body", "step", "teleport"):

        def spy(*arguments, name=name, call=getattr(player.simulator, name)):  # noqa: B008
            calls.append((name, repr(arguments[::2])))
            return call(*arguments)

        setattr(player.simulator, name, spy)
    for arrival, samples in recording:
        player.simulation.tf.receive(samples, clock(arrival), static=False)
        if random.random() < tick_chance:
            player.simulation.advance(clock(arrival))
    player.simulation.finish()
    return calls


@pytest.mark.parametrize("name", [*MOTIONS, *JUMPS])
def test_the_timer_and_the_clock_do_not_change_what_the_core_is_asked(name):
    own = MOTIONS.get(name) or JUMPS[name][0]
    recording = merged(own, link("map", "other_link", still(5.0, 0.0, 3.0), 0.5, 2.5, rate=7, delay=0.3))
    expected = core_calls(recording, 1.0)
    assert len(expected) > 15
    assert core_calls(recording, 0.0, clock=lambda _: LATER) == expected
    assert core_calls(recording, 0.1, clock=lambda arrival: arrival - arrival % (SECOND // 5)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_once_the_bodies_have_shown_their_speed_delays_change_nothing(seed):
    appear = [message for message in crossing() if message[0] <= stamp(0.2)]
    delays = np.random.default_rng(seed).uniform(0.0, 0.4, size=3).tolist()
    rest = [message for message in crossing(delays) if message[1][0][2] > stamp(0.2)]
    late, prompt = (Player(TWO_BODIES).play(each) for each in (appear + rest, crossing()))
    assert late.is_like(prompt.simulator)


@pytest.mark.parametrize("lead", [-0.3, 0.0, 0.3])
def test_it_does_not_matter_whether_the_clock_or_tf_goes_back_first(lead):
    def both(y):
        return merged(tool(drag(y)), link("map", "other_link", lambda t: yawed(t, 5.0, y, 3.0), delay=0.1))

    def looping(arrival):
        back_at = stamp(4.1 + lead)
        return arrival if arrival <= back_at else arrival - stamp(4.1) + stamp(0)

    recording = then(both(-3.0), both(3.0))
    assert core_calls(recording, 0.3, clock=looping) == core_calls(recording, 1.0)


def test_after_the_clock_has_gone_back_it_can_pause_again():
    player = Player().play(tool(drag())).play(tool(drag(3.0), 0, 2))
    player.play(tool(drag(3.0), 2, 4), now=stamp(2))
    assert (player.record.stamp, player.record.jumps) == (stamp(2), 1)


@pytest.mark.parametrize("seed", range(20))
def test_any_tf_at_all_leaves_the_books_straight(seed):
    random = Random(seed)
    player, frames = Player(TWO_BODIES), ["map", "odom", "base", "bucket_link", "other_link"]
    parents = {"odom": "map", "base": "odom", "bucket_link": "base", "other_link": "odom"}
    poses, now = dict.fromkeys(frames, Transform(z=0.3)), stamp(0)
    for _ in range(1000):
        now += random.choices([SECOND // 100, 0, 3 * SECOND, -SECOND // 3, -4 * SECOND], [400, 20, 1, 1, 1])[
            0
        ]
        child = random.choices(frames, [0.05, 5, 20, 20, 20])[0]
        parent = random.choice(frames) if child == "map" or random.random() < 0.01 else parents[child]
        if random.random() < 0.03:
            poses[child] = yawed(random.uniform(-3, 3), random.uniform(-2, 2), random.uniform(-2, 2), 0.3)
        poses[child] @= yawed(0.01, 0.01)
        when = now + random.choices([0, -SECOND // 10, -5 * SECOND, LATER], [200, 10, 1, 0.2])[0]
        message = [(parent, child, when, poses[child])]
        player.simulation.tf.receive(message, now, static=random.random() < 0.005)
        player.simulation.advance(now)
    player.simulation.finish()
    player.simulator.check()
    assert player.simulation.stepper.records


@pytest.mark.parametrize("now", [2**63, 2**64 - 1])
def test_a_clock_too_large_for_64_bits_is_after_every_stamp(tree, timeline, now):
    send(tree, "map", "bucket", 10, 20)
    assert stepped(timeline, now) == [(10, "scoop"), (20, "scoop")]
    assert stepped(timeline, -now) == []


def test_a_body_follows_its_frame_to_a_new_parent_though_it_has_kept_its_chain(tree, timeline):
    tree.add("map", "rack", None, Transform(0.05))
    for each, parent in enumerate(["map", "map", "rack", "rack", "map"], 1):
        tree.add(parent, "bucket", each, Transform())
        (moment,) = timeline.advance(each)
        assert moment.waypoints["scoop"].pose.x == (0.05 if parent == "rack" else 0.0)
