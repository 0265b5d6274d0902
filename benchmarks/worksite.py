"""Make the tools and motions that the benchmark and the tests share.

A waypoint is x, y, z, pitch, yaw, roll. Tools face +x, and positive pitch lowers the teeth.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from soilsim_core import Blade, Body, Bucket, Mesh, Pose, Simulator, Soil, Terrain

Waypoint = tuple[float, float, float, float, float, float]
PLAIN_SOIL = Soil(repose_angle=0.6)


def at(x: float, y: float, z: float, pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Waypoint:
    return x, y, z, pitch, yaw, roll


def turned(waypoints: Sequence[Waypoint], heading: float) -> list[Waypoint]:
    """The same motion, swung about the world's z axis."""
    cos, sin = math.cos(heading), math.sin(heading)
    return [
        at(cos * x - sin * y, sin * x + cos * y, z, p, yaw + heading, r) for x, y, z, p, yaw, r in waypoints
    ]


def row_of(waypoint: Sequence[float]) -> list[float]:
    """As x, y, z, qx, qy, qz, qw: yaw, then pitch, then roll."""
    pitch, yaw, roll = (angle / 2 for angle in waypoint[3:])
    x, y, z, w = math.sin(roll), 0.0, 0.0, math.cos(roll)
    cos, sin = math.cos(pitch), math.sin(pitch)
    x, y, z, w = cos * x, sin * w, -sin * x, cos * w
    cos, sin = math.cos(yaw), math.sin(yaw)
    return [*waypoint[:3], cos * x - sin * y, cos * y + sin * x, cos * z + sin * w, cos * w - sin * z]


def pose_of(waypoint: Sequence[float]) -> Pose:
    row = row_of(waypoint)
    return Pose(row[:3], row[3:])


def path_through(waypoints: Sequence[Waypoint], spacing: float) -> NDArray[np.float64]:
    """Rows of poses, about `spacing` apart for a point one metre from the tool's origin."""
    samples = [np.array(waypoints[:1])]
    for start, end in pairwise(waypoints):
        length = math.dist(start[:3], end[:3]) + math.dist(start[3:], end[3:])
        samples.append(np.linspace(start, end, 2 + int(length / spacing))[1:])
    return np.array([row_of(sample) for sample in np.concatenate(samples).tolist()])


@dataclass(frozen=True)
class Scoop:
    """A bucket whose joint is its origin, with its floor level and `height` below."""

    height: float = 0.8
    length: float = 1.1
    width: float = 1.0

    @property
    def shape(self) -> Bucket:
        return Bucket((0, 0, 0), (0, 0, -self.height), (self.length, 0, -self.height), self.width)

    @property
    def level(self) -> float:
        """The pitch at which its mouth is horizontal."""
        return -math.atan2(self.height, self.length)

    @property
    def mouth(self) -> float:
        return math.hypot(self.height, self.length)

    @property
    def struck(self) -> float:
        return self.height * self.length * self.width / 2

    def heaped(self, repose_angle: float) -> float:
        narrow, wide = sorted((self.width, self.mouth))
        height = math.tan(repose_angle) * narrow / 2
        return self.struck + height * narrow * ((wide - narrow) / 2 + narrow / 3)

    def dig(self) -> list[Waypoint]:
        """Plunge, drag for two bucket lengths, curl and lift."""
        h, drag = self.height, 2 * self.length
        cutting = 0.6 * h + 0.12 * self.length
        return [
            at(-drag - h, 0, 2.2 * h, 0.35),
            at(-drag, 0, cutting, 0.12),
            at(0, 0, cutting, 0.12),
            at(0.5 * h, 0, 0.9 * h, self.level),
            at(0.5 * h, 0, 2.5 * h, self.level),
        ]

    def swing(self) -> list[Waypoint]:
        """From the end of `dig` to the spoil pile."""
        return [self.dig()[-1], at(0, 3 * self.length, 2.5 * self.height, self.level, 1.2)]

    def dump(self) -> list[Waypoint]:
        x, y, z, _, yaw, _ = start = self.swing()[-1]
        return [start, at(x, y, z + self.length, 1.3, yaw)]

    def cycle(self) -> list[Waypoint]:
        return self.dig() + self.swing()[1:] + self.dump()[1:]


def backhoe_dig() -> list[Waypoint]:
    """For a bucket with its teeth 1.5 m from its pin, which is level at a pitch of 210°, as a ZX200's is."""
    keys = [(-1.5, 1.9, 90), (-1.0, 0.8, 110), (0.3, 0.65, 160), (0.6, 0.7, 210), (0.6, 2.5, 210)]
    return [at(x, 0, z, math.radians(pitch), math.pi) for x, z, pitch in keys]


def dozer_blade(width: float = 3.0) -> Blade:
    """Its origin is the middle of its cutting edge."""
    return Blade(joint=(-0.3, 0, 0.4), base=(-0.25, 0, 1.2), teeth=(0, 0, 0), width=width)


def plate(width: float = 1.0, rake: float = math.pi / 2, length: float = 2.0) -> Blade:
    """Its origin is the middle of its cutting edge. `rake` is from the ground behind that."""
    top = (-length * math.cos(rake), 0, length * math.sin(rake))
    return Blade(joint=np.divide(top, 2), base=top, teeth=(0, 0, 0), width=width)


def dump_bed(length: float = 3.2, width: float = 2.0, height: float = 0.7) -> Mesh:
    """Its origin is the hinge, under its tail. A ramp there closes it, and negative pitch tips it."""
    side = [(-0.4, height), (1.0, 0), (length, 0), (length, height)]
    vertices = [(x, y, z) for y in (-width / 2, width / 2) for x, z in side]
    plates = [(0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (0, 1, 2, 3), (4, 5, 6, 7)]
    return Mesh(vertices, [face for a, b, c, d in plates for face in ((a, b, c), (a, c, d))])


def round_bucket(segments: int, radius: float = 0.7, width: float = 1.2) -> Mesh:
    """Half a drum with closed ends, as finely divided as a scan is: about 2 `segments`² triangles."""
    along = np.linspace(-width / 2 - radius, width / 2 + radius, segments + 1)
    y = along.clip(-width / 2, width / 2)
    radii, angles = radius - abs(along - y), np.linspace(0, np.pi, segments + 1)[:, None]
    vertices = np.stack(np.broadcast_arrays(radii * np.cos(angles), y, -radii * np.sin(angles)), axis=-1)
    corners = np.arange(vertices.size // 3).reshape(vertices.shape[:2])[:-1, :-1].ravel()
    faces = np.add.outer(corners, (0, 1, segments + 2, 0, segments + 2, segments + 1))
    return Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3))


@dataclass(frozen=True)
class Drum:
    """A hollow drum whose scoops wind inwards from its rim. It bites as its pitch falls, towards +x."""

    radius: float = 0.5
    width: float = 0.8
    scoops: int = 4

    @property
    def shape(self) -> Mesh:
        vertices: list[tuple[float, float, float]] = []
        faces: list[tuple[int, int, int]] = []
        sides = -self.width / 2, self.width / 2
        for scoop in range(self.scoops):
            faces += [(k, k + 1, k + 2) for k in range(len(vertices), len(vertices) + 12)]
            for along in np.linspace(0, 1, 7):
                angle, radius = math.tau * (scoop - 1.35 * along) / self.scoops, self.radius * (1 - along / 2)
                vertices += [(radius * math.cos(angle), y, radius * math.sin(angle)) for y in sides]
        for y in sides:
            faces += [(len(vertices), k, k + 1) for k in range(len(vertices) + 1, len(vertices) + 23)]
            angles = np.linspace(0, math.tau, 24, endpoint=False)
            vertices += [(self.radius * math.cos(a), y, self.radius * math.sin(a)) for a in angles]
        return Mesh(vertices, faces)

    def dig(self, depth: float, advance: float, turns: float = 1.5) -> list[Waypoint]:
        """Sink for half a turn, and go on by `advance` a turn. If that is negative, it is against the bite."""
        return [
            at(advance * turn, 0, self.radius + 0.02 - (depth + 0.02) * min(2 * turn, 1), -math.tau * turn)
            for turn in (0, 0.5, turns)
        ]


def dozer_pass(depth: float = 0.12, length: float = 5.0) -> list[Waypoint]:
    return [at(-length / 2 - 0.6, 0, 0.1), at(-length / 2, 0, -depth), at(length / 2, 0, -depth)]


def rolling_ground(size: float) -> Terrain:
    grid = Terrain.flat((size, size), 0.05)
    return Terrain.from_heights(np.outer(np.sin(grid.x / 9), 3 * np.sin(grid.y / 7)), grid.cell_size)


class Worksite:
    """One tool on flat ground."""

    def __init__(
        self,
        shape: Mesh,
        start: Waypoint,
        cell_size: float = 0.05,
        size: float = 12.0,
        soil: Soil = PLAIN_SOIL,
        seed: int = 0,
    ) -> None:
        self.sim = Simulator(Terrain.flat((size, size), cell_size), soil, seed)
        self.tool: Body = self.sim.add_body("tool", shape, pose_of(start))

    def move(self, waypoints: Sequence[Waypoint], spacing: float = 0.02) -> float:
        """Follow the waypoints, check the invariants, and return the volume of the soil on the tool."""
        self.sim.follow({"tool": path_through(waypoints, spacing)})
        self.sim.check()
        return self.tool.soil_volume
