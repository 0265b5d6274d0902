"""`Lidar` and `DepthCamera`: see a site as those sensors would, by casting rays at it."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._support.arguments import instance, number, numbers
from .limits import (
    CAMERA_VIEWS,
    LIDAR_VIEWS,
    MAX_SENSOR_RANGE,
    MAX_SENSOR_RAYS,
    MAX_SENSOR_SIDE,
    SENSOR_RATES,
)
from .pose import Pose
from .rays import Hits, Prop
from .simulator import Simulator

_ORIGIN = Pose((0, 0, 0))


@dataclass(frozen=True, kw_only=True)
class Sensor:
    """What a lidar and a depth camera share. Either looks along its x axis, with z up."""

    min_range: float = 0.3  # metres. It sees through all that is nearer, such as its own housing.
    max_range: float = 100.0
    noise: float = 0.0  # metres: the standard deviation of each reading
    seed: int = 0  # of the noise
    rate: float = 10.0  # readings a second, in an environment or in the node
    link: str = ""  # of the machine that carries it; by default the root
    mount: Pose = _ORIGIN  # on what carries it

    def __post_init__(self) -> None:
        number("min_range (m)", self.min_range, 0.0, MAX_SENSOR_RANGE)
        if number("max_range (m)", self.max_range, 0.0, MAX_SENSOR_RANGE) <= self.min_range:
            raise ValueError(
                f"max_range must be more than min_range, {self.min_range:g}, not {self.max_range}"
            )
        number("noise (m)", self.noise, 0.0, self.max_range)
        number("rate (Hz)", self.rate, *SENSOR_RATES)
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise ValueError(f"seed must be a whole number, 0 or more, not {self.seed!r}")
        instance("link", self.link, str)
        instance("mount", self.mount, Pose)

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def _place(self, sim: Simulator, pose: Pose, random: np.random.Generator | None) -> Pose:
        """Its own pose, once the arguments of a reading have been checked."""
        instance("sim", sim, Simulator)
        instance("pose", pose, Pose)
        if random is not None:
            instance("random", random, np.random.Generator)
        return pose @ self.mount

    def _noisy(
        self, distances: NDArray[np.float64], random: np.random.Generator | None
    ) -> NDArray[np.float32]:
        """Within the sensor's ranges, and NaN for no return."""
        readings = distances.astype(np.float32)
        is_missing = ~((self.min_range < distances) & (distances <= self.max_range))
        if self.noise:
            readings += (random or self._random).standard_normal(len(readings), np.float32) * self.noise
            readings.clip(self.min_range, self.max_range, out=readings)
        readings[is_missing] = np.nan
        return readings


class Scan(NamedTuple):
    """One turn of a lidar. Each array has a row for each ring, from the lowest up, and a column a firing."""

    ranges: NDArray[np.float32]  # metres, and NaN for no return
    points: NDArray[np.float32]  # (rings, columns, 3), in the lidar's frame; likewise
    intensities: NDArray[np.float32]  # the cosine of the angle at which each beam fell, or 0
    hits: Hits  # flat, and with no noise


@dataclass(frozen=True)
class Lidar(Sensor):
    """A spinning lidar, whose whole turn is seen at one instant. Angles are in radians.

    Rings are spread evenly from the first of `elevations` to the second. Columns sweep anticlockwise over
    `field_of_view`, which is centred on x.

    >>> from soilsim_core import Soil, Terrain
    >>> sim = Simulator(Terrain.flat(size=(20.0, 20.0), cell_size=0.1), Soil())
    >>> scan = Lidar(rings=2, columns=4, elevations=(-0.5, 0.5)).read(sim, Pose((0, 0, 2)))
    >>> scan.points[0, :, 2].round(3).tolist()
    [-2.0, -2.0, -2.0, -2.0]
    """

    rings: int = 32
    columns: int = 1024
    elevations: tuple[float, float] = (-math.pi / 8, math.pi / 8)
    field_of_view: float = 2 * math.pi

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_size(rings=self.rings, columns=self.columns)
        lowest, highest = numbers("elevations", self.elevations, 2)
        if not -math.pi / 2 - 1e-3 <= lowest <= highest <= math.pi / 2 + 1e-3:
            raise ValueError(
                f"elevations must rise from -1.57 to 1.57 radians, not {lowest:g} to {highest:g}"
            )
        object.__setattr__(self, "elevations", (lowest, highest))
        number("field_of_view (radians)", self.field_of_view, *LIDAR_VIEWS)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rings, self.columns

    def read(
        self,
        sim: Simulator,
        pose: Pose = _ORIGIN,
        *,
        props: Iterable[Prop] = (),
        ignore: Collection[str] = (),
        random: np.random.Generator | None = None,
    ) -> Scan:
        """`pose` is of what carries it. Noise is drawn from `random`, or else from the sensor's own seed."""
        place, beams = self._place(sim, pose, random), self._beams
        ways = np.einsum("ij,jn->in", place.axes, beams).T  # BLAS would wake a thread on every core
        hits = sim.hits(
            place.position, ways, self.max_range, min_range=self.min_range, props=props, ignore=ignore
        )
        ranges = self._noisy(hits.distances, random)
        points = np.multiply(beams.T, ranges[:, None], dtype=np.float32, order="C")
        cosines = np.where(np.isnan(ranges), 0.0, abs(np.einsum("ni,ni->n", hits.normals, ways)))
        intensities = cosines.astype(np.float32).reshape(self.shape)
        return Scan(ranges.reshape(self.shape), points.reshape(*self.shape, 3), intensities, hits)

    @cached_property
    def _beams(self) -> NDArray[np.float64]:
        """(3, rays)."""
        is_full = self.field_of_view > 6.28
        middle = self.columns // 2 if is_full else (self.columns - 1) / 2
        around = (
            (np.arange(self.columns) - middle) * (math.tau if is_full else self.field_of_view) / self.columns
        )
        up = np.linspace(*self.elevations, self.rings)[:, None]
        if self.rings == 1:
            up[:] = sum(self.elevations) / 2
        beams = np.broadcast_arrays(np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up))
        return np.reshape(beams, (3, -1))


@dataclass(frozen=True)
class DepthCamera(Sensor):
    """A pinhole camera with square pixels. `field_of_view` is across its width, in radians.

    Its ranges and its noise are of depth, which is measured along its axis.

    >>> from soilsim_core import Soil, Terrain
    >>> sim = Simulator(Terrain.flat(size=(20.0, 20.0), cell_size=0.1), Soil())
    >>> DepthCamera(width=2, height=1).read(sim, Pose.from_angles((0, 0, 2), pitch=math.pi / 2)).tolist()
    [[2.0, 2.0]]
    """

    width: int = 320
    height: int = 240
    field_of_view: float = math.pi / 2

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_size(width=self.width, height=self.height)
        number("field_of_view (radians)", self.field_of_view, *CAMERA_VIEWS)

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """The 3 by 3 matrix K of the optical frame: z ahead, x to the right and y down."""
        focus = self.width / 2 / math.tan(self.field_of_view / 2)
        return np.array([(focus, 0, (self.width - 1) / 2), (0, focus, (self.height - 1) / 2), (0, 0, 1)])

    def read(
        self,
        sim: Simulator,
        pose: Pose = _ORIGIN,
        *,
        props: Iterable[Prop] = (),
        ignore: Collection[str] = (),
        random: np.random.Generator | None = None,
    ) -> NDArray[np.float32]:
        """Depths in metres, with the top row first, and NaN for no return. See `Lidar.read`."""
        place, (pixels, lengths) = self._place(sim, pose, random), self._pixels
        ways = np.einsum("ij,jn->in", place.axes, pixels).T
        # Rays start on the plane at the least depth.
        starts, reach = ways * self.min_range + place.position, self.max_range * float(lengths[0])
        beyond = sim.raycast(starts, ways, reach, props=props, ignore=ignore)
        return self._noisy(beyond / lengths + self.min_range, random).reshape(self.shape)

    @cached_property
    def _pixels(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """(3, rays) at a depth of 1, and their lengths."""
        (focus, _, middle), (_, _, horizon), _ = self.intrinsics
        left, up = (middle - np.arange(self.width)) / focus, (horizon - np.arange(self.height)) / focus
        pixels = np.reshape(np.broadcast_arrays(1.0, left, up[:, None]), (3, -1))
        return pixels, np.linalg.norm(pixels, axis=0)


def _check_size(**counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, int | np.integer):
            raise TypeError(f"{name} must be a whole number, not {count!r}")
        if not 1 <= count <= MAX_SENSOR_SIDE:
            raise ValueError(f"{name} must be from 1 to {MAX_SENSOR_SIDE:,}, not {count}")
    if (rays := math.prod(map(int, counts.values()))) > MAX_SENSOR_RAYS:
        raise ValueError(f"{' and '.join(counts)} make {rays:,} rays; the limit is {MAX_SENSOR_RAYS:,}")
