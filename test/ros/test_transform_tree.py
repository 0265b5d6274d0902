import math

import numpy as np
import pytest
from samples import yawed

from soilsim_ros.transform import Transform
from soilsim_ros.transform_tree import MAX_LINKS, MAX_SAMPLES, NoChainError, TransformTree


def matrix(transform):
    """By Rodrigues' formula, which shares nothing with the code under test."""
    axis = np.array(transform.orientation[:3])
    angle = 2 * math.atan2(np.linalg.norm(axis), transform.qw)
    k = np.cross(np.eye(3), axis / (np.linalg.norm(axis) or 1))
    result = np.eye(4)
    result[:3, :3] += math.sin(angle) * k + (1 - math.cos(angle)) * k @ k
    result[:3, 3] = transform.position
    return result


@pytest.fixture
def tree():
    return TransformTree()


@pytest.mark.parametrize("seed", range(20))
def test_look_ups_on_a_random_tree_agree_with_matrices(tree, seed):
    random = np.random.default_rng(seed)
    in_root = [np.eye(4)]
    for child in range(1, 10):
        parent = random.integers(child)
        link = Transform(*random.normal(size=7).tolist())
        tree.add(f"f{parent}", f"f{child}", random.choice([None, 5]), link)
        in_root.append(in_root[parent] @ matrix(link))
    for a, b in random.integers(10, size=(10, 2)):
        found = tree.chain(f"f{a}", f"f{b}").at(5)
        assert matrix(found) == pytest.approx(np.linalg.inv(in_root[a]) @ in_root[b], abs=1e-9)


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
    assert [chain.at(stamp).x for stamp in chain.stamps(0, 99)] == [1.0, 2.0, 3.0]


def test_links_above_the_common_ancestor_do_not_count(tree):
    tree.add("earth", "map", 1, Transform(5.0))
    tree.add("map", "tool", 50, Transform(1.0))
    assert tree.chain("map", "tool").stamps(0, 99) == [50]


def test_leading_slashes_are_ignored(tree):
    tree.add("/map", "/tool", None, Transform(1.0))
    assert tree.chain("map", "tool").at(0).x == 1.0


def test_a_frame_can_change_parent(tree):
    tree.add("map", "rack", None, Transform(10.0))
    tree.add("map", "tool", 1, Transform(1.0))
    tree.add("rack", "tool", 2, Transform(1.0))
    assert tree.chain("map", "tool").at(2).x == 11.0


def test_a_loop_is_named(tree):
    tree.add("a", "b", None, Transform())
    tree.add("b", "a", None, Transform())
    with pytest.raises(NoChainError, match="loop through 'b'"):
        tree.chain("map", "b")


@pytest.mark.parametrize(
    ("parent", "transform"),
    [("map", Transform(math.nan)), ("map", Transform(qw=0.0)), ("", Transform()), ("tool", Transform())],
)
def test_an_unusable_transform_changes_nothing(tree, parent, transform):
    tree.add("map", "tool", 1, Transform(1.0))
    with pytest.raises(ValueError, match=r"position|quaternion|frame names"):
        tree.add(parent, "tool", 2, transform)
    assert tree.chain("map", "tool").stamps(0, 99) == [1]


def test_only_the_newest_samples_are_kept(tree):
    for stamp in range(MAX_SAMPLES + 10):
        tree.add("map", "tool", stamp, Transform(stamp))
    chain = tree.chain("map", "tool")
    assert chain.stamps(-1, 10**9) == list(range(10, MAX_SAMPLES + 10))
    assert chain.at(10).x == 10


def test_a_flood_of_frames_pushes_out_only_those_that_went_quiet(tree):
    tree.add("map", "base", None, Transform())
    for number in range(2 * MAX_LINKS):
        tree.add("map", f"obstacle_{number}", number, Transform())
        tree.add("base", "tool", number, Transform())
    assert len(tree.chain("map", "tool").stamps(-1, 10**9)) == 2 * MAX_LINKS
    with pytest.raises(NoChainError, match=r"and \d+ more"):
        tree.chain("map", "obstacle_0")
