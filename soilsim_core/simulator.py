"""The simulator's public face: it checks arguments, and the engine does the work."""

import math
import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import instance, number, numbers
from ._engine.engine import Engine
from .body import Body
from .limits import MAX_DEPTH, MAX_POUR_CELLS
from .pose import Pose, pose_rows
from .shapes import Mesh, check_fits
from .soil import Soil
from .terrain import Terrain


@dataclass(frozen=True)
class Ledger:
    """Where the soil is, in m³. In the engine's integers, `poured == ground + carried + left` exactly."""

    poured: float
    ground: float  # what the terrain has gained since the start; negative after digging
    carried: float
    left: float  # dropped beyond the site's edge


class Simulator:
    """A site and the bodies that work it. A call that is refused changes nothing.

    >>> sim = Simulator(Terrain.flat(size=(4.0, 4.0), cell_size=0.05), Soil(repose_angle=0.6))
    >>> sim.pour((0.0, 0.0), 0.5)
    >>> round(float(sim.heights().max()), 1)
    0.6
    """

    def __init__(self, terrain: Terrain, soil: Soil, seed: int = 0) -> None:
        instance("terrain", terrain, Terrain)
        instance("soil", soil, Soil)
        if not 0 <= operator.index(seed) < 2**64:
            raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
        self._terrain, self._soil = terrain, soil
        self._bodies: dict[str, Body] = {}
        origin = (*terrain.bounds[:2], 0.0)
        self._engine = Engine(terrain.shape, origin, terrain.cell_size, soil.repose_angle, seed)

    @property
    def terrain(self) -> Terrain:
        """The ground as it was at the start. `heights()` is the ground now."""
        return self._terrain

    @property
    def soil(self) -> Soil:
        return self._soil

    @property
    def bodies(self) -> Mapping[str, Body]:
        return MappingProxyType(self._bodies)

    @property
    def ledger(self) -> Ledger:
        return Ledger(*self._engine.ledger())

    @property
    def revision(self) -> int:
        """While this number stays the same, so does `heights()`."""
        return self._engine.revision()

    def add_body(self, name: str, shape: Mesh, pose: Pose) -> Body:
        """Put a body at `pose`. Soil that is in its way is pushed aside, and may slide onto it."""
        instance("name", name, str)
        check_fits(shape, self._terrain)
        self._engine.add_body(name, shape.vertices, shape.faces, pose)
        self._bodies[name] = Body(self._engine, name, shape)
        return self._bodies[name]

    def step(self, poses: Mapping[str, Pose]) -> None:
        """Move the named bodies together, each along a straight line and the shortest rotation.

        The others hold their poses. The distance may be any, and the soil is at rest on return.
        """
        self._engine.step(poses)

    def follow(self, paths: Mapping[str, ArrayLike]) -> None:
        """Take a `step` for each row of x, y, z, qx, qy, qz, qw, all in compiled code.

        Ctrl-C leaves the bodies part of the way along, and the soil at rest.
        """
        instance("paths", paths, Mapping)
        rows = {name: pose_rows(name, path) for name, path in paths.items()}
        lengths = {name: len(path) for name, path in rows.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"every path must have the same number of rows, not {lengths}")
        self._engine.follow(rows, max(lengths.values(), default=0))

    def pour(self, point: Iterable[float], volume: float) -> None:
        """Drop `volume` m³ of new soil from above `point` (x, y), onto whatever is there."""
        x, y = numbers("point", point, 2)
        left, bottom, right, top = self._terrain.bounds
        if not (left <= x <= right and bottom <= y <= top):
            raise ValueError(
                f"point {(x, y)} is off the site, which has x from {left:g} to {right:g} "
                f"and y from {bottom:g} to {top:g}"
            )
        room = math.prod(self._terrain.size) * MAX_DEPTH - self._engine.poured()
        most = min(room, MAX_POUR_CELLS * self._terrain.cell_size**3)
        self._engine.pour(x, y, number("volume", volume, 0.0, most))

    def heights(self) -> NDArray[np.float64]:
        """A copy of the ground in metres; `[i, j]` is at `terrain.x[i]`, `terrain.y[j]`."""
        return self._engine.heights()

    def check(self) -> None:
        """Raise `RuntimeError`, naming the cell, if soil is lost, inside steel or not at rest."""
        self._engine.check()
