"""Cast rays at a site, and say what they hit."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine.casting import Solid, cast
from ._engine.engine import Engine
from ._support.arguments import instance, number
from .pose import Pose
from .shapes import Mesh


class Surface(IntEnum):
    """What a ray has hit."""

    NOTHING = 0
    GROUND = 1
    LOAD = 2  # the soil on a body
    BODY = 3
    PROP = 4


class Prop(NamedTuple):
    """Something that rays meet and soil does not, such as a machine's cab or a wall.

    One that has a body's name counts as that body.
    """

    name: str
    shape: Mesh
    pose: Pose
    color: tuple[float, float, float] | None = None  # red, green and blue from 0 to 1, for pictures


@dataclass(frozen=True, eq=False)
class Hits:
    """From `Simulator.hits`. Each array has an entry for each ray."""

    distances: NDArray[np.float64]  # metres, and inf for a miss
    surfaces: NDArray[np.int8]  # of `Surface`
    owners: NDArray[np.int32]  # for a load, a body or a prop, its index in `names`; else -1
    normals: NDArray[np.float64]  # of unit length, and facing the ray; zero for a miss
    names: tuple[str, ...]  # of the bodies, and then of the props, each once


def cast_rays(
    engine: Engine,
    origins: ArrayLike,
    directions: ArrayLike,
    ranges: tuple[float, float],
    props: Iterable[Prop],
    ignore: Collection[str],
    is_detailed: bool,
) -> Hits:
    """See `Simulator.raycast`. Unless it is detailed, only the distances are filled in."""
    starts, ways = np.asarray(origins, np.float64), np.asarray(directions, np.float64)
    if {starts.shape[-1:], ways.shape[-1:]} != {(3,)} or max(starts.ndim, ways.ndim) > 2:
        raise ValueError(
            f"origins and directions must be rows of x, y, z, not {starts.shape} and {ways.shape}"
        )
    starts, ways = starts.reshape(-1, 3), ways.reshape(-1, 3)
    if len(starts) != len(ways):
        if 1 not in (len(starts), len(ways)):
            raise ValueError(
                f"there are {len(starts)} origins for {len(ways)} directions: give as many, or one"
            )
        starts, ways = np.broadcast_arrays(starts, ways)
    nearest = number("min_range", ranges[0], 0.0)
    furthest = number("max_range", ranges[1], nearest, np.inf)
    if isinstance(ignore, str):
        raise TypeError(f"ignore must be a list of names, such as [{ignore!r}]")
    props, ignore = list(props), set(ignore)
    for prop in props:
        instance("each of props", prop, Prop)
        instance("the shape of a prop", prop.shape, Mesh)
        instance("the pose of a prop", prop.pose, Pose)
    with engine.lock:
        names = dict.fromkeys([*engine.labels, *(prop.name for prop in props)])
        if unknown := ignore - names.keys():
            raise KeyError(
                f"there is no body or prop named {min(unknown)!r} to ignore, but only {list(names)}"
            )
        owners = {name: owner for owner, name in enumerate(names)}
        bodies = [None if name in ignore else _solid(label.shape) for name, label in engine.labels.items()]
        placed = [
            (_solid(each.shape), each.pose, owners[each.name]) for each in props if each.name not in ignore
        ]
        return Hits(*cast(engine, starts, ways, nearest, furthest, bodies, placed, is_detailed), tuple(names))


_SOLIDS: WeakKeyDictionary[Mesh, Solid] = WeakKeyDictionary()


def _solid(shape: Mesh) -> Solid:
    if (solid := _SOLIDS.get(shape)) is None:
        solid = _SOLIDS[shape] = Solid(
            np.ascontiguousarray(shape.vertices), np.ascontiguousarray(shape.faces)
        )
    return solid
