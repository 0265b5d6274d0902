"""Triangle markers for RViz, serialised without a Python object for each corner."""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from geometry_msgs.msg import Point, Vector3
from rclpy.serialization import serialize_message
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_core import Terrain
from soilsim_ros import messages
from soilsim_ros.simulation import Simulation
from soilsim_ros.surface import Floats, surface_triangles
from soilsim_ros.transform import Transform

Colour = tuple[float, float, float]

_SOIL = (0.76, 0.62, 0.44)
_STEEL = (0.27, 0.29, 0.33)

_IDENTITY = Transform()
_PLACEHOLDER = Point(x=1.25e300, y=-2.5e300, z=3.75e300)
_PLACEHOLDER_BYTES = struct.pack("=I3d", 1, _PLACEHOLDER.x, _PLACEHOLDER.y, _PLACEHOLDER.z)


class Solid(NamedTuple):
    """Triangles fixed in a TF frame."""

    name: str
    frame: str
    colour: Colour
    triangles: Floats  # (n, 3, 3)
    moves: bool = True  # RViz follows the frame with no new message, but rebuilds the triangles each time
    pose: Transform = _IDENTITY  # of the triangles in the frame


def ground_solid(frame: str, terrain: Terrain, heights: Floats, origin: Transform) -> Solid:
    """Its corners count from `origin`, since viewers draw them as float32."""
    triangles = surface_triangles(terrain.x, terrain.y, heights) - origin.position
    return Solid("terrain", frame, _SOIL, triangles, moves=False, pose=origin)


def body_solids(simulation: Simulation) -> list[Solid]:
    solids = [
        Solid(f"bodies/{name}", body.frame, _STEEL, body.shape.vertices[body.shape.faces])
        for name, body in simulation.bodies.items()
        if body.shape
    ]
    for parked in simulation.parked:
        frame, triangles = simulation.settings.frame_id, parked.shape.vertices[parked.shape.faces]
        solids.append(
            Solid(f"bodies/{parked.name}", frame, _STEEL, triangles, False, Transform.of(parked.pose))
        )
    return solids


def serialized_markers(solids: Sequence[Solid], stamp: int, deleted: Iterable[str] = ()) -> bytes:
    """A MarkerArray, as the bytes that a publisher takes in place of a message.

    ROS serialises each marker with one placeholder point, and the real points are spliced in.
    A point is 24 bytes, so whatever follows them stays aligned.
    """
    solids = [solid for solid in solids if len(solid.triangles)]
    markers = [_marker(solid, stamp) for solid in solids]
    markers += [Marker(ns=name, action=Marker.DELETE) for name in deleted]
    outline = serialize_message(MarkerArray(markers=markers))
    first, *rest = outline.split(_PLACEHOLDER_BYTES)
    parts = [first]
    for solid, following in zip(solids, rest, strict=True):
        parts += [struct.pack("=I", 3 * len(solid.triangles)), solid.triangles.tobytes(), following]
    return b"".join(parts)


def _marker(solid: Solid, stamp: int) -> Marker:
    red, green, blue = solid.colour
    return Marker(
        header=messages.header(solid.frame, stamp),
        ns=solid.name,
        type=Marker.TRIANGLE_LIST,
        pose=messages.pose(solid.pose),
        scale=Vector3(x=1.0, y=1.0, z=1.0),
        color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
        frame_locked=solid.moves,
        points=[_PLACEHOLDER],
    )
