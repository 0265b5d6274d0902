"""Which markers go into each message."""

import numpy as np
import pytest

from soilsim_core.drawing.parts import Key
from soilsim_ros.node.latched_topic import REPEAT_SECONDS
from soilsim_ros.node.rviz import serialization
from soilsim_ros.node.rviz.resend_queue import (
    ECHO_SECONDS,
    MESSAGE_BYTES,
    REPEAT_BYTES_PER_SECOND,
    WHOLE_BYTES,
    ResendQueue,
)

TICK = 1 / 15


def picture_of(numbers, size, version=0):
    """The queue does not read its markers, so each is just its number and version, and padding."""
    return {Key("tile", number): bytes([number, version]).ljust(size) for number in numbers}


def watch(queue, shown, start, seconds, misses=lambda: False):
    """Applies the messages to `shown`, and gives them."""
    deletions = {serialization.deletion(Key("tile", number)): Key("tile", number) for number in range(200)}
    sent = [each for now in np.arange(start, start + seconds, TICK) if (each := queue.take_message(now))]
    for marker in (marker for message in sent if not misses() for marker in message):
        if marker == serialization.clean_slate():
            shown.clear()
        elif marker in deletions:
            shown.pop(deletions[marker], None)
        else:
            shown[Key("tile", marker[0])] = marker
    return sent


def settled(picture):
    """A queue that has sent the picture, by 20 s."""
    queue = ResendQueue()
    queue.show(picture)
    watch(queue, {}, 0, 20)
    return queue


def size_of(messages):
    return sum(len(marker) for message in messages for marker in message)


def test_a_change_is_sent_at_once_and_by_itself_and_once_more_for_a_viewer_that_missed_it():
    queue, picture = ResendQueue(), picture_of(range(10), 200_000)
    queue.show(picture)
    queue.take_message(0)
    change = picture_of([3], 200_000, version=1)
    queue.show(picture | change)
    assert queue.take_message(TICK) == list(change.values())
    assert watch(queue, {}, 2 * TICK, 2 * ECHO_SECONDS) == [list(change.values())]


def test_a_small_picture_is_repeated_whole_in_one_message():
    picture = picture_of(range(10), WHOLE_BYTES // 11)
    queue = settled(picture | picture_of([10], 100))
    queue.show(picture)
    watch(queue, {}, 20, 5)
    repeats = watch(queue, {}, 25, 10 * REPEAT_SECONDS)
    assert len(repeats) in (9, 10)
    assert all(each == [serialization.clean_slate(), *picture.values()] for each in repeats)


@pytest.mark.parametrize("tiles", [3, 16, 150])
@pytest.mark.parametrize("is_busy", [False, True])
def test_a_viewer_that_drops_the_picture_has_it_back_in_time_that_follows_its_size(tiles, is_busy):
    picture = picture_of(range(tiles), 200_000)
    queue, shown = settled(picture), {}
    seconds = max(REPEAT_SECONDS, size_of([picture.values()]) / REPEAT_BYTES_PER_SECOND)
    for tick in range(round(1.15 * seconds / TICK) + 8):
        picture |= picture_of([0, 1], 200_000, version=tick * is_busy % 256)
        queue.show(picture)
        watch(queue, shown, 20 + tick * TICK, TICK / 2)
    assert shown.keys() == picture.keys()


@pytest.mark.parametrize("tiles", [1, 14, 16, 150])
def test_the_cost_of_a_picture_at_rest_is_bounded_whatever_its_size(tiles):
    queue = settled(picture_of(range(tiles), 200_000))
    assert 0 < size_of(watch(queue, {}, 20, 100)) <= 100 * REPEAT_BYTES_PER_SECOND


@pytest.mark.parametrize("seed", range(3))
def test_a_viewer_that_misses_a_third_of_the_messages_ends_with_a_large_picture_too(seed):
    random, queue, shown = np.random.default_rng(seed), ResendQueue(), {}
    sent = []
    for second in range(10):
        picture = picture_of(random.choice(80, 60, replace=False).tolist(), 200_000, version=second // 3)
        queue.show(picture)
        sent += watch(queue, shown, second, 1, misses=lambda: random.random() < 1 / 3)
    sent += watch(queue, shown, 10, 60, misses=lambda: random.random() < 1 / 3)
    assert shown == picture
    assert max(size_of([message]) for message in sent) <= MESSAGE_BYTES


def test_a_new_viewer_does_not_wait_for_the_repeats():
    picture, late = picture_of(range(50), 200_000), {}
    queue = settled(picture)
    queue.start_over()
    watch(queue, late, 20, 11 * TICK)
    assert late == picture


def test_markers_that_always_change_hold_up_no_others():
    queue, shown = ResendQueue(), {}
    for tick in range(6):
        queue.show(picture_of(range(30), 200_000, version=tick))
        watch(queue, shown, tick * TICK, TICK / 2)
    assert len(shown) == 30
