"""Markers as bytes, and which of them go into each message."""

import numpy as np
import pytest
from rclpy.serialization import deserialize_message
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_ros import markers, reading
from soilsim_ros.bulletin import LONGEST_PAUSE, MESSAGE_BYTES, WHOLE_BYTES, Bulletin
from soilsim_ros.markers import Key, Place
from soilsim_ros.transform import Transform

TICK = 1 / 15


@pytest.mark.parametrize("length", range(1, 9))
def test_joined_markers_decode_whatever_the_alignment(length):
    random = np.random.default_rng(length)
    corners, colours = random.random((2, length, 3, 3))
    place = Place("f" * (length // 2 + 1), Transform(1.0, 2.0, 3.0))
    parts = [
        markers.triangles(Key("n" * length, 7), place, corners, 2 * colours),
        markers.deletion(Key("d" * length, 8)),
        markers.arrow(Key("a" * length), place, corners[0, :2], 0.1, (1.0, 0.5, 0.0)),
        markers.clean_slate(),
    ]
    decoded = deserialize_message(markers.array(parts * 2, 1_500_000_000), MarkerArray).markers
    assert decoded[:4] == decoded[4:]
    solid, deletion, arrow, clean_slate = decoded[4:]
    assert (solid.ns, solid.id, solid.type) == ("n" * length, 7, Marker.TRIANGLE_LIST)
    assert (solid.header.frame_id, solid.pose.position.z, solid.frame_locked) == (place.frame, 3.0, True)
    assert np.array_equal(reading.triangles(solid), corners)
    shown = np.reshape([(c.r, c.g, c.b) for c in solid.colors], colours.shape)
    assert shown == pytest.approx(np.minimum(2 * colours, 1))
    assert {solid.color.a, *(colour.a for colour in solid.colors)} == {1.0}
    assert (deletion.ns, deletion.id, deletion.action) == ("d" * length, 8, Marker.DELETE)
    assert (arrow.type, arrow.color.g, arrow.points[1].z) == (Marker.ARROW, 0.5, corners[0, 1, 2])
    assert clean_slate.action == Marker.DELETEALL
    assert {(each.header.stamp.sec, each.header.stamp.nanosec) for each in decoded} == {(1, 500_000_000)}


def picture_of(numbers, size, version=0):
    """The bulletin does not read its markers, so each is just its number and version, and padding."""
    return {Key("tile", number): bytes([number, version]).ljust(size) for number in numbers}


def watch(bulletin, shown, start, seconds, misses=lambda: False):
    """Applies the messages to `shown`, and gives them."""
    deletions = {markers.deletion(Key("tile", number)): Key("tile", number) for number in range(100)}
    sent = [each for now in np.arange(start, start + seconds, TICK) if (each := bulletin.take_message(now))]
    for marker in (marker for message in sent if not misses() for marker in message):
        if marker == markers.clean_slate():
            shown.clear()
        elif marker in deletions:
            shown.pop(deletions[marker], None)
        else:
            shown[Key("tile", marker[0])] = marker
    return sent


def test_only_what_has_changed_is_sent_at_once():
    bulletin, picture = Bulletin(), picture_of(range(10), 200_000)
    bulletin.show(picture, 0)
    watch(bulletin, {}, 0, 5)
    change = picture_of([3], 200_000, version=1)
    bulletin.show(picture | change, 5)
    assert bulletin.take_message(5) == list(change.values())


def test_a_small_picture_ends_in_one_whole_message_and_then_silence():
    bulletin, picture = Bulletin(), picture_of(range(10), WHOLE_BYTES // 11)
    bulletin.show(picture, 0)
    *_, last = watch(bulletin, {}, 0, 2)
    assert last == [markers.clean_slate(), *picture.values()]
    bulletin.show(dict(picture), 2)
    assert watch(bulletin, {}, 2, 3 * LONGEST_PAUSE) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_viewer_that_misses_a_third_of_the_messages_ends_with_a_large_picture_too(seed):
    random, bulletin, shown = np.random.default_rng(seed), Bulletin(), {}
    sent = []
    for second in range(10):
        picture = picture_of(random.choice(80, 60, replace=False).tolist(), 200_000, version=second // 3)
        bulletin.show(picture, second)
        sent += watch(bulletin, shown, second, 1, misses=lambda: random.random() < 1 / 3)
    sent += watch(bulletin, shown, 10, 200, misses=lambda: random.random() < 1 / 3)
    assert shown == picture
    assert max(sum(map(len, message)) for message in sent) <= MESSAGE_BYTES


def test_a_large_picture_at_rest_falls_silent_until_a_new_viewer_comes():
    bulletin, picture = Bulletin(), picture_of(range(50), 200_000)
    bulletin.show(picture, 0)
    early, late = {}, {}
    watch(bulletin, early, 0, 70)
    assert watch(bulletin, early, 70, 130) == []
    bulletin.start_over(200)
    watch(bulletin, late, 200, 11 * TICK)
    assert early == late == picture


def test_markers_that_always_change_hold_up_no_others():
    bulletin, shown = Bulletin(), {}
    for tick in range(6):
        bulletin.show(picture_of(range(30), 200_000, version=tick), tick * TICK)
        watch(bulletin, shown, tick * TICK, TICK / 2)
    assert len(shown) == 30
