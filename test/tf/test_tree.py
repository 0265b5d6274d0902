import math

import pytest
from random_trees import RandomTree, matrix
from samples import SECOND, TICK, yawed

from soilsim_ros.tf.links import KEPT_SAMPLES
from soilsim_ros.tf.motion import MotionLimits
from soilsim_ros.tf.stamps import FOREVER, NEVER
from soilsim_ros.tf.timeline import Timeline
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import MAX_LINKS, NoChainError, TransformTree


def stamps_of(chain):
    stamps = [NEVER]
    while stamps[-1] < FOREVER:
        stamps.append(chain.stamp_after(stamps[-1]))
    return stamps[1:-1]


@pytest.fixture
def tree():
    return TransformTree()


@pytest.mark.parametrize("seed", range(20))
def test_look_ups_on_a_random_tree_agree_with_brute_force(tree, seed):
    random = RandomTree(seed)
    for sample in random.samples:
        tree.add(*sample)
    answered = 0
    for question in random.questions(100):
        expected = random.lookup(*question)
        if expected is None:
            with pytest.raises(LookupError):
                tree.lookup(*question)
        else:
            answered += 1
            assert matrix(tree.lookup(*question)) == pytest.approx(expected, abs=1e-9)
    assert answered > 20


@pytest.mark.parametrize(("end", "expected"), [(2.0, 0.5), (2 * math.pi - 2.0, -0.5), (0.0, 0.0)])
def test_between_samples_a_link_turns_evenly_the_short_way(tree, end, expected):
    tree.add("map", "tool", 0, yawed(0.0, x=0.0))
    tree.add("map", "tool", 100, yawed(end, x=8.0))
    assert tree.chain("map", "tool").at(25) == pytest.approx(yawed(expected, x=2.0))


@pytest.mark.parametrize("stamp", [9, 11])
def test_it_does_not_extrapolate(tree, stamp):
    tree.add("map", "tool", 10, Transform())
    with pytest.raises(LookupError, match="not known"):
        tree.chain("map", "tool").at(stamp)


def test_samples_are_sorted_and_the_first_of_a_stamp_stays(tree):
    for stamp, x in [(30, 3.0), (10, 1.0), (20, 2.0), (20, 9.0)]:
        tree.add("map", "tool", stamp, Transform(x))
    chain = tree.chain("map", "tool")
    assert [chain.at(stamp).x for stamp in stamps_of(chain)] == [1.0, 2.0, 3.0]


def test_links_above_the_common_ancestor_do_not_count(tree):
    tree.add("earth", "map", 1, Transform(5.0))
    tree.add("map", "tool", 50, Transform(1.0))
    assert stamps_of(tree.chain("map", "tool")) == [50]


def test_leading_slashes_are_ignored(tree):
    tree.add("/map", "/tool", None, Transform(1.0))
    assert tree.chain("map", "tool").at(0).x == 1.0


def test_a_frame_can_change_parent(tree):
    tree.add("map", "rack", None, Transform(10.0))
    tree.add("map", "tool", 1, Transform(1.0))
    tree.add("rack", "tool", 2, Transform(1.0))
    assert [tree.lookup("map", "tool", stamp).x for stamp in (1, 2)] == [1.0, 11.0]


def test_a_loop_is_named(tree):
    tree.add("a", "b", None, Transform())
    tree.add("b", "a", None, Transform())
    with pytest.raises(NoChainError, match="loop: b -> a -> b"):
        tree.chain("map", "b")


@pytest.mark.parametrize(
    ("parent", "transform"),
    [("map", Transform(math.nan)), ("map", Transform(qw=0.0)), ("", Transform()), ("tool", Transform())],
)
def test_an_unusable_transform_changes_nothing(tree, parent, transform):
    tree.add("map", "tool", 1, Transform(1.0))
    with pytest.raises(ValueError, match=r"position|quaternion|frame names"):
        tree.add(parent, "tool", 2, transform)
    assert stamps_of(tree.chain("map", "tool")) == [1]


def test_only_the_newest_samples_are_kept(tree):
    for stamp in range(3 * KEPT_SAMPLES):
        tree.add("map", "tool", stamp, Transform(stamp))
    chain = tree.chain("map", "tool")
    assert stamps_of(chain) == list(range(chain.start(), 3 * KEPT_SAMPLES))
    assert KEPT_SAMPLES <= len(stamps_of(chain)) < 1.1 * KEPT_SAMPLES
    assert chain.at(chain.start()).x == chain.start()


def test_a_flood_of_frames_pushes_out_only_those_that_went_quiet(tree):
    tree.add("map", "base", None, Transform())
    for number in range(2 * MAX_LINKS):
        tree.add("map", f"obstacle_{number}", number, Transform())
        tree.add("base", "tool", number, Transform())
    assert len(stamps_of(tree.chain("map", "tool"))) == 2 * MAX_LINKS
    with pytest.raises(NoChainError, match=r"and \d+ more"):
        tree.chain("map", "obstacle_0")


def test_a_loop_through_or_above_the_reference_frame_does_no_harm(tree):
    for parent, child in [("map", "base"), ("base", "map"), ("base", "tool")]:
        tree.add(parent, child, None, Transform(1.0))
    assert tree.lookup("map", "tool", 0).x == 2.0
    tree.add("base", "site", None, Transform(5.0))
    assert tree.lookup("site", "tool", 0).x == -4.0


def test_among_many_frames_those_most_like_the_missing_one_are_named(tree):
    for name in [*(f"axle_{number}" for number in range(50)), "zx200/bucket_link"]:
        tree.add("map", name, None, Transform())
    with pytest.raises(NoChainError, match="frames: zx200/bucket_link, "):
        tree.chain("map", "bucket_link")


@pytest.mark.parametrize(
    ("ticks", "is_rewind"),
    [
        ([0, 1, 2], True),
        (range(80, 95), True),
        ([0, 1, 101], False),
        ([0, 101, 1, 102, 2, 103], False),  # a second publisher, on another clock
        ([2, 1, 0], False),
        (range(92, 100), False),
        ([100] * 50, False),
    ],
)
def test_a_rewind_is_told_from_late_samples(tree, ticks, is_rewind):
    tree.add("map", "tool", 100 * TICK, Transform())
    rewinds = [tree.add("map", "tool", tick * TICK, Transform()) for tick in ticks]
    assert sum(map(bool, rewinds)) == is_rewind
    assert (tree.chain("map", "tool").end() < 100 * TICK) == is_rewind


@pytest.mark.parametrize(("newest", "is_rewind"), [(10 * SECOND, True), (12 * SECOND, False)])
def test_just_after_the_clock_goes_back_one_older_sample_is_a_rewind(tree, newest, is_rewind):
    tree.add("map", "tool", 10 * SECOND, Transform())
    timeline = Timeline(tree, "map", MotionLimits(15.0, 1.0))
    timeline.advance(10 * SECOND)
    timeline.advance(10 * SECOND - 2 * TICK)
    tree.add("map", "tool", newest, Transform())
    assert bool(tree.add("map", "tool", newest - TICK, Transform())) == is_rewind
