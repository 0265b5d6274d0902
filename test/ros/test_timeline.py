import numpy as np
import pytest
from samples import SECOND, yawed

from soilsim_ros.timeline import PATIENCE, Timeline
from soilsim_ros.transform import Transform
from soilsim_ros.transform_tree import TransformTree


@pytest.fixture
def tree():
    return TransformTree()


@pytest.fixture
def timeline(tree):
    return Timeline(tree, "map", {"scoop": "bucket", "bed": "truck"})


def send(tree, parent, child, *stamps):
    for stamp in stamps:
        tree.add(parent, child, stamp, Transform(stamp))


def stepped(timeline, now):
    return [(stamp, *poses) for stamp, poses in timeline.advance(now)]


def test_every_pose_is_given_once_and_none_from_the_future(tree, timeline):
    send(tree, "map", "bucket", 10, 20, 30)
    assert stepped(timeline, 25) == [(10, "scoop"), (20, "scoop")]
    assert stepped(timeline, 25) == []
    assert stepped(timeline, 30) == [(30, "scoop")]


def test_a_body_has_a_pose_at_the_stamps_of_all_its_links_once_the_slowest_gets_there(tree, timeline):
    send(tree, "map", "base", 15, 35)
    send(tree, "base", "bucket", 10, 20, 30, 40)
    moments = timeline.advance(99)
    assert [(stamp, poses["scoop"].x) for stamp, poses in moments] == [(15, 30), (20, 40), (30, 60), (35, 70)]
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


def test_a_static_body_is_given_when_it_appears_and_when_it_changes(tree, timeline):
    tree.add("map", "truck", None, Transform(1.0))
    assert timeline.advance(10) == [(10, {"bed": Transform(1.0)})]
    assert timeline.advance(20) == []
    tree.add("map", "truck", None, Transform(2.0))
    assert timeline.advance(30) == [(30, {"bed": Transform(2.0)})]


@pytest.mark.parametrize("seed", range(10))
def test_delays_and_the_timer_do_not_change_the_path(seed):
    random = np.random.default_rng(seed)
    links = [("map", "base"), ("base", "bucket"), ("map", "truck")]
    stamps = [np.cumsum([0, *random.integers(1, SECOND // 10, size=60)]).tolist() for _ in links]

    def run(delays, tick_chance):
        tree = TransformTree()
        timeline = Timeline(tree, "map", {"scoop": "bucket", "bed": "truck"})
        arrivals = sorted(
            (stamp + delay * (stamp > 0), link, stamp)
            for link, delay, own in zip(links, delays, stamps, strict=True)
            for stamp in own
        )
        moments = []
        for now, link, stamp in arrivals:
            tree.add(*link, stamp, yawed(stamp / SECOND, x=1.0))
            if now and random.random() < tick_chance:
                moments += timeline.advance(now)
        return moments + timeline.advance(100 * SECOND)

    at_once = run([0, 0, 0], 0.0)
    assert len(at_once) > 150
    for tick_chance in (0.1, 1.0):
        assert run(random.integers(SECOND // 2, size=3).tolist(), tick_chance) == at_once


@pytest.mark.parametrize(
    ("now", "expected"),
    [(0, "map -> bucket is ahead of the clock"), (20 * SECOND, "map -> bucket has stopped")],
)
def test_it_says_why_a_body_stands_still(tree, timeline, now, expected):
    send(tree, "map", "bucket", 10 * SECOND)
    assert timeline.obstacle("scoop", 10 * SECOND) is None
    assert timeline.obstacle("scoop", now).startswith(expected)
    assert timeline.obstacle("bed", now) == "TF does not connect 'truck' to 'map' (frames: bucket, map)"


def test_a_link_that_is_never_stamped_is_not_blamed_on_the_clock(tree, timeline):
    send(tree, "map", "bucket", 0, 0)
    assert timeline.obstacle("scoop", 0) is None  # where simulated time starts
    assert timeline.obstacle("scoop", 10 * SECOND).startswith("map -> bucket is stamped 0: set header.stamp")


def test_after_the_clock_goes_back_a_body_waits_for_new_stamps_and_reset_is_advised(tree, timeline):
    send(tree, "map", "bucket", 10 * SECOND)
    timeline.advance(10 * SECOND)
    send(tree, "map", "bucket", SECOND)
    assert stepped(timeline, SECOND) == []
    assert "~/reset" in timeline.obstacle("scoop", SECOND)
    send(tree, "map", "bucket", 11 * SECOND)
    assert stepped(timeline, 11 * SECOND) == [(11 * SECOND, "scoop")]


def test_a_body_that_joins_late_starts_where_the_others_have_got_to(tree):
    timeline = Timeline(tree, "map", {"scoop": "bucket"})
    send(tree, "map", "bucket", 10, 20, 30, 40)
    send(tree, "map", "truck", 5, 15, 25, 35, 45)
    timeline.advance(30)
    timeline.follow("bed", "truck")
    assert stepped(timeline, 40) == [(25, "bed"), (35, "bed"), (40, "scoop")]
