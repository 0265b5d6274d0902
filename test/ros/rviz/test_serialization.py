"""Markers as bytes."""

import numpy as np
import pytest
from rclpy.serialization import deserialize_message
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_core.drawing.parts import Key, Place
from soilsim_ros.node.rviz import serialization
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.transform import Transform


@pytest.mark.parametrize("length", range(1, 9))
def test_joined_markers_decode_whatever_the_alignment(length):
    random = np.random.default_rng(length)
    corners, colours = random.random((2, length, 3, 3))
    place = Place("f" * (length // 2 + 1), Transform(1.0, 2.0, 3.0))
    parts = [
        serialization.triangles(Key("n" * length, 7), place, corners, 2 * colours),
        serialization.deletion(Key("d" * length, 8)),
        serialization.arrow(Key("a" * length), place, corners[0, :2], 0.1, (1.0, 0.5, 0.0)),
        serialization.clean_slate(),
    ]
    decoded = deserialize_message(serialization.array(parts * 2, 1_500_000_000), MarkerArray).markers
    assert decoded[:4] == decoded[4:]
    solid, deletion, arrow, clean_slate = decoded[4:]
    assert (solid.ns, solid.id, solid.type) == ("n" * length, 7, Marker.TRIANGLE_LIST)
    assert (solid.header.frame_id, solid.pose.position.z, solid.frame_locked) == (place.frame, 3.0, True)
    assert np.array_equal(message_arrays.triangles(solid), corners)
    shown = np.reshape([(c.r, c.g, c.b) for c in solid.colors], colours.shape)
    assert shown == pytest.approx(np.minimum(2 * colours, 1))
    assert {solid.color.a, *(colour.a for colour in solid.colors)} == {1.0}
    assert (deletion.ns, deletion.id, deletion.action) == ("d" * length, 8, Marker.DELETE)
    assert (arrow.type, arrow.color.g, arrow.points[1].z) == (Marker.ARROW, 0.5, corners[0, 1, 2])
    assert clean_slate.action == Marker.DELETEALL
    assert {(each.header.stamp.sec, each.header.stamp.nanosec) for each in decoded} == {(1, 500_000_000)}
