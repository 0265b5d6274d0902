"""Serialise markers straight to bytes, with no Python object for each corner.

Each marker is serialised once, by itself, and an array is any of them joined.
"""

import struct
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_core.drawing.parts import HEAD_LENGTH, HEAD_WIDTH, Arrow, Key, Part, Place
from soilsim_core.drawing.shading import Colour
from soilsim_core.drawing.surface import Floats
from soilsim_ros.node import messages
from soilsim_ros.node.rclpy_compat import CDR_HEADER, cdr_fields
from soilsim_ros.tf.transform import Transform

_COUNT = struct.Struct("=I")
_STAMP = struct.Struct("=iI")
# Stands in for the points, and for the count of colours after them. Whole points and colours are
# multiples of 8 bytes, so whatever follows stays aligned.
_PLACEHOLDER = Point(x=1.25e300, y=-2.5e300, z=3.75e300)
_PLACEHOLDER_BYTES = struct.pack("=I3dI", 1, _PLACEHOLDER.x, _PLACEHOLDER.y, _PLACEHOLDER.z, 0)
_WHITE = (1.0, 1.0, 1.0)


def marker(key: Key, part: Part) -> bytes:
    if isinstance(part, Arrow):
        return arrow(key, part.place, part.ends, part.thickness, part.colour)
    return triangles(key, part.place, part.corners, part.colours)


def triangles(key: Key, place: Place, corners: Floats, colours: Floats) -> bytes:
    """Both arrays are (n, 3, 3), and n is at least 1."""
    opaque = np.ones((corners.size // 3, 4), np.float32)
    opaque[:, :3] = colours.reshape(-1, 3)
    np.minimum(opaque, 1, out=opaque)  # RViz wraps a brighter channel round to black
    before, after = _outline(key, place, Marker.TRIANGLE_LIST, (1.0, 1.0, 1.0), _WHITE)
    count = _COUNT.pack(len(opaque))
    return b"".join([before, count, corners.tobytes(), count, opaque.tobytes(), after])


def arrow(key: Key, place: Place, ends: Floats, thickness: float, colour: Colour) -> bytes:
    """`ends` is (2, 3): the tail, then the tip."""
    scale = thickness, HEAD_WIDTH * thickness, HEAD_LENGTH * thickness
    before, after = _outline(key, place, Marker.ARROW, scale, colour)
    return before + _COUNT.pack(2) + ends.tobytes() + _COUNT.pack(0) + after


def deletion(key: Key) -> bytes:
    return _serialized(Marker(ns=key.namespace, id=key.number, action=Marker.DELETE))


@cache
def clean_slate() -> bytes:
    return _serialized(Marker(action=Marker.DELETEALL))


def array(markers: Sequence[bytes], stamp: int) -> bytes:
    """A MarkerArray, in which every marker has this stamp."""
    time = messages.time(stamp)
    stamp_bytes = _STAMP.pack(time.sec, time.nanosec)
    stamped = (part for marker in markers for part in (stamp_bytes, marker))
    return b"".join([CDR_HEADER, _COUNT.pack(len(markers)), *stamped])


@lru_cache(maxsize=1024)
def _outline(
    key: Key, place: Place, kind: int, scale: tuple[float, float, float], colour: Colour
) -> list[bytes]:
    """What comes before a marker's points, and what comes after its colours."""
    marker = Marker(
        header=Header(frame_id=place.frame),
        ns=key.namespace,
        id=key.number,
        type=kind,
        pose=messages.pose(Transform(*place.pose)),
        scale=Vector3(x=scale[0], y=scale[1], z=scale[2]),
        color=ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0),
        # Or RViz would place it once, by TF at its stamp, and hide it if that TF had not come yet.
        frame_locked=True,
        points=[_PLACEHOLDER],
    )
    return _serialized(marker).split(_PLACEHOLDER_BYTES)


def _serialized(marker: Marker) -> bytes:
    """Less its stamp, and padded so that the next marker starts as the first does, 4 bytes past an 8."""
    fields = cdr_fields(MarkerArray(markers=[marker]))[_COUNT.size + _STAMP.size :]
    return fields + bytes(-len(fields) % 8)
