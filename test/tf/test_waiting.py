"""Which bodies wait for each other, and that a controller gets a wrench for each of its poses."""

import math
from random import Random

import pytest
from recordings import TWO_BODIES, Player, drag, link, merged, stamp, still, swing, tool
from samples import DIG, DUMP, bucket, yawed

from soilsim_ros.session.wrenches import WrenchFeed, wrench_on
from soilsim_ros.tf.extent import groups_of
from soilsim_ros.tf.transform import Transform

LOAM = TWO_BODIES | {"soil.preset": "loam"}


def stamps_stepped(recording):
    """Those that the bucket is at after each message."""
    player = Player(TWO_BODIES)
    player.play(recording[:2])
    return {player.play([message]).record.stamp for message in recording[2:]}


def truck(pose_at, **options):
    return link("map", "other_link", pose_at, 0, 5, **{"rate": 1} | options)


@pytest.mark.parametrize(
    "other",
    [
        pytest.param(truck(still(-3.0, 3.0, 2.0)), id="parked"),
        pytest.param(truck(still(-3.0, 0.0, 2.0)), id="parked closer"),
        pytest.param(truck(lambda time: Transform(2 * time, 20.0, 2.0)), id="driving"),
        pytest.param(truck(drag(5.0), rate=50)[:50], id="falling silent"),
    ],
)
def test_a_distant_body_holds_nobody_up(other):
    assert stamps_stepped(merged(other, tool(drag(), 0, 5))) >= {stamp(tick / 50) for tick in range(1, 251)}


@pytest.mark.parametrize(
    "pose_at",
    [
        pytest.param(lambda time: Transform(time - 5, -3.0, 5.0), id="under it"),
        pytest.param(lambda time: Transform(time - 5, 2 - 2.5 * min(time, 2), 5.0), id="coming"),
    ],
)
def test_one_that_is_near_or_may_have_come_near_is_waited_for(pose_at):
    stamps = stamps_stepped(merged(truck(pose_at), tool(drag(), 0, 5)))
    assert {each for each in stamps if each > stamp(1.5)} <= {
        stamp(second - early) for second in range(2, 6) for early in (0, 0.02)
    }


def test_the_stamp_of_the_outputs_does_not_go_back_for_a_body_that_was_overtaken():
    player, stamps = Player(TWO_BODIES), []
    for message in merged(tool(drag()), truck(still(5.0, 3.0, 2.0), delay=0.5)):
        stamps.append(player.play([message]).simulation.stamp)
    assert stamps == sorted(stamps)


def test_groups_are_linked_through_their_members():
    spans = {"a": (0, 1), "far": (9, 10), "c": (3.5, 4), "b": (1.5, 3)}
    bounds = {name: (west, 0, east, 1) for name, (west, east) in spans.items()}
    groups = groups_of(bounds | {"north": (0, 5, 4, 6)})
    assert sorted(map(sorted, groups)) == [["a", "b", "c"], ["far"], ["north"]]


def answers_in_lock_step(recording):
    """The ticks that each stamp of the bucket waits for its wrench, and that wrench."""
    player = Player(LOAM)
    feed, waits, wrenches = WrenchFeed(player.simulation, "scoop"), [], []
    for now, samples in recording:
        player.play([(now, samples)])
        if samples[0][1] == "bucket_link":
            answers = (feed.tick() for _ in range(10))
            wait, wrench = next((tick, each) for tick, each in enumerate(answers) if each.stamp == now)
            assert wrench[2:] == wrench_on(player.simulation, "scoop")[2:]
            waits.append(wait)
            wrenches.append(wrench)
    return player, waits, wrenches


def test_a_swing_from_rest_is_answered_at_once_with_the_last_wrench_known():
    player, waits, wrenches = answers_in_lock_step(swing())
    assert set(waits) == {0}
    assert wrenches[11].force == wrenches[10].force != wrenches[12].force
    assert player.record.jumps == 0


def test_so_is_a_pose_that_may_be_a_stray():
    player, waits, wrenches = answers_in_lock_step(tool(lambda time: drag(-3.0 + 5 * (time == 2))(time)))
    assert set(waits) == {0}
    assert wrenches[100].force == wrenches[99].force
    assert math.hypot(*wrenches[100].force) > 1000
    assert player.record.jumps == 0


@pytest.mark.parametrize(
    "recording",
    [
        merged(link("map", "odom", still(), rate=1), link("odom", "bucket_link", drag())),
        merged(truck(still(-3.0, -3.0, 5.0)), tool(drag())),
    ],
    ids=["a slow link", "a slow neighbour"],
)
def test_a_pose_that_waits_for_other_tf_is_answered_once_the_clock_stands(recording):
    _, waits, _ = answers_in_lock_step(recording)
    assert (len(waits), max(waits)) == (201, 5)


@pytest.mark.parametrize(
    "recording",
    [tool(drag()) + tool(drag(3.0)), tool(lambda time: Transform(math.nan) if time == 1 else drag()(time))],
    ids=["a new episode", "a pose that is dropped"],
)
def test_so_is_a_pose_that_is_never_stepped(recording):
    _, waits, _ = answers_in_lock_step(recording)
    assert len(waits) == len(recording)


def test_a_link_that_is_due_is_awaited_for_longer_but_not_for_ever():
    player = Player(LOAM).play(
        merged(link("map", "odom", still(), 0, 0.98), link("odom", "bucket_link", drag(), 0, 1))
    )
    feed = WrenchFeed(player.simulation, "scoop")
    stamps = [feed.tick().stamp for _ in range(201)]
    assert stamps == [stamp(0.98)] * 200 + [stamp(1)]


def test_while_the_clock_runs_a_wrench_has_the_stamp_of_its_own_pose():
    player = Player(LOAM)
    feed = WrenchFeed(player.simulation, "scoop")
    for message in merged(link("map", "odom", still(), rate=1), link("odom", "bucket_link", drag())):
        assert feed.tick() == wrench_on(player.simulation, "scoop")
        player.play([message])


@pytest.mark.parametrize("seed", range(4))
def test_delays_change_nothing_for_machines_that_work_apart(seed):
    """Both dig, swing and dump, each at its own rate, and a truck stands by."""
    values = LOAM | {"terrain.size": [30.0, 20.0], "bodies": ["scoop", "other", "bed"]} | bucket("bed", "bed")
    cycle, aside = DIG + DUMP, Transform(-9.0) @ yawed(3.0)

    def played(delays):
        recording = merged(
            tool(lambda time: cycle[round(time * 20)], 0, 6, rate=20, delay=delays[0]),
            link(
                "map",
                "other_link",
                lambda time: aside @ cycle[round(time * 15)],
                0,
                8,
                rate=15,
                delay=delays[1],
            ),
            link("map", "bed", still(1.0, 5.0, 1.2), 0, 8, rate=1, delay=delays[2]),
        )
        first = [(stamp(0), samples) for _, samples in recording if samples[0][2] == stamp(0)]
        player = Player(values).play(sorted(first) + recording)
        player.simulation.finish()
        return player

    late, prompt = (
        played([Random(seed + each).uniform(0, 0.2 + 0.1 * seed) for each in (0, 10, 20)]),
        played([0] * 3),
    )
    assert late.is_like(prompt.simulator)
    works = [[body.work for body in each.simulator.bodies.values()] for each in (late, prompt)]
    assert works[0] == works[1]
    assert sorted(works[0])[1] > 10_000
