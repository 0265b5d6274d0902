"""`Simulator`: move bodies through a site's soil, read the result, and save or load it."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from types import MappingProxyType
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine.engine import Engine
from ._engine.sampling import height_map
from ._saves.archive import read_archive, write_archive
from ._saves.migrations import migrated
from ._sites.relief import ABYSS, QUANTA
from ._support.arguments import checked_window, instance, number, numbers
from ._support.files import AnyPath
from ._support.memory import require_spare_memory
from .body import Body, Label, TrackBody, body_of
from .gear import Track, restored_shape, stored_shape
from .limits import MAX_DEPTH, MAX_GRAVITY, MAX_POUR_CELLS, MIN_GRAVITY
from .pose import Pose, pose_rows
from .rays import Hits, Prop, cast_rays
from .recording import Recording, recording_of
from .shapes import Mesh, prepared_for
from .soil import EARTH_GRAVITY, Bekker, Soil
from .stratum import Stratum, are_same_strata, strata_on
from .surfaces import is_same_surface
from .terrain import Terrain, Window


@dataclass(frozen=True)
class Ledger:
    """Where the soil is, in m³ of the top soil's bank: times `soil.density`, these are kg.

    Swelling and compaction change none of them. In the engine's integers, `poured == ground + carried + left`
    exactly.
    """

    poured: float
    ground: float  # what the terrain has gained since the start; negative after digging
    carried: float
    left: float  # dropped beyond the site's edge, or far inside a hole
    # The m³ of each soil's own bank that have been dug or have come loose: the top soil, and then the strata.
    dug: tuple[float, ...] = field(default=(), compare=False)


class Simulator:
    """A site and the bodies that work it. A call that is refused changes nothing.

    >>> sim = Simulator(Terrain.flat(size=(4.0, 4.0), cell_size=0.05), Soil(repose_angle=0.6))
    >>> sim.pour((0.0, 0.0), 0.5)
    >>> round(float(sim.heights().max()), 1)
    0.6
    """

    def __init__(
        self,
        terrain: Terrain,
        soil: Soil,
        seed: int = 0,
        gravity: float = EARTH_GRAVITY,
        strata: Iterable[Stratum] = (),
    ) -> None:
        instance("terrain", terrain, Terrain)
        instance("soil", soil, Soil)
        if not 0 <= operator.index(seed) < 2**64:
            raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
        self._terrain, self._soil = terrain, soil
        self._gravity = number("gravity (m/s²)", gravity, MIN_GRAVITY, MAX_GRAVITY)
        self._strata = strata_on(terrain, strata)
        self._bodies: dict[str, Body] = {}
        self._restores = 0  # counted, so that a fleet can tell that its bodies have been put back
        self._lineage = os.urandom(16)  # the same in its copies and pickles
        tops = [
            (stratum.soil, stratum.surface._relief if isinstance(stratum.surface, Terrain) else stratum.depth)
            for stratum in self._strata
        ]
        corner = terrain.bounds[:2]
        self._engine = Engine(terrain._relief, corner, terrain.cell_size, soil, gravity, seed, tops)

    @property
    def terrain(self) -> Terrain:
        """The ground as it was at the start. `heights()` is the ground now."""
        return self._terrain

    @property
    def soil(self) -> Soil:
        """The top soil."""
        return self._soil

    @property
    def strata(self) -> tuple[Stratum, ...]:
        """The soils under it. A surface that was given as a file is here the `Terrain` that was read."""
        return self._strata

    @property
    def gravity(self) -> float:
        return self._gravity

    @property
    def bodies(self) -> Mapping[str, Body]:
        return MappingProxyType(self._bodies)

    @property
    def ledger(self) -> Ledger:
        return Ledger(*self._engine.ledger())

    @property
    def revision(self) -> int:
        """While this number stays the same, so do `heights()` and the other maps of the ground."""
        return self._engine.revision()

    @overload
    def add_body(self, name: str, shape: Track, pose: Pose) -> TrackBody: ...
    @overload
    def add_body(self, name: str, shape: Mesh, pose: Pose) -> Body: ...
    def add_body(self, name: str, shape: Mesh, pose: Pose) -> Body:
        """Put a body at `pose`. Ground that is in its way stays there until it moves or soil reaches it."""
        instance("name", name, str)
        mesh = prepared_for(shape, self._terrain)
        body = body_of(self._engine, Label(name, shape))
        with self._engine.lock:
            self._engine.add_body(name, body._label, mesh, pose)
            try:
                self._bodies[name] = body
            except MemoryError:
                self._engine.abandon()
        return body

    def remove_body(self, name: str) -> None:
        """Take a body away. Its load falls from where it lay."""
        with self._engine.lock:
            self._engine.remove_body(name)
            del self._bodies[name]

    def step(self, poses: Mapping[str, Pose]) -> None:
        """Move the named bodies together, each along a straight line and the shortest rotation.

        The others hold their poses. The distance may be any, and the soil is at rest on return.
        """
        self._engine.step(poses)

    def teleport(self, poses: Mapping[str, Pose]) -> None:
        """Put the named bodies and their loads at `poses`, sweeping no ground on the way."""
        self._engine.teleport(poses)

    @overload
    def follow(self, paths: Mapping[str, ArrayLike], *, record: Literal[False] = False) -> None: ...
    @overload
    def follow(self, paths: Mapping[str, ArrayLike], *, record: Literal[True]) -> dict[str, Recording]: ...
    def follow(self, paths: Mapping[str, ArrayLike], *, record: bool = False) -> dict[str, Recording] | None:
        """Take a `step` for each row of x, y, z, qx, qy, qz, qw, all in compiled code.

        With `record`, return each named body's force, torque, payload and work after every row.
        Ctrl-C leaves the bodies part of the way along, and the soil at rest.
        """
        instance("paths", paths, Mapping)
        rows = {name: pose_rows(name, path) for name, path in paths.items()}
        require_one_length(rows)
        readings = self._engine.follow(rows, bool(record))
        if not record:
            return None
        return {name: recording_of(readings[name]) for name in rows}

    def pour(self, point: Iterable[float], volume: float) -> None:
        """Drop `volume` m³ of loose soil from above `point` (x, y), onto whatever is there."""
        x, y = numbers("point", point, 2)
        left, bottom, right, top = self._terrain.bounds
        if not (left <= x <= right and bottom <= y <= top):
            raise ValueError(
                f"point {(x, y)} is off the site, which has x from {left:g} to {right:g} "
                f"and y from {bottom:g} to {top:g}"
            )
        if np.isnan(self._terrain.heights(self._terrain.window((x, y, x, y)))).all():
            raise ValueError(f"point {(x, y)} is over a hole in the site")
        with self._engine.lock:
            room = max(math.prod(self._terrain.size) * MAX_DEPTH - self._engine.poured(), 0.0)
            most = min(room, MAX_POUR_CELLS * self._terrain.cell_size**3)
            self._engine.pour(x, y, number("volume", volume, 0.0, most))

    def heights(self, window: Window | None = None) -> NDArray[np.float64]:
        """A copy of the ground in metres, or of a window of it, such as `terrain.window(bounds)`.

        `[i, j]` of the whole is at `terrain.x[i]`, `terrain.y[j]`. Holes are NaN.
        """
        levels = self._engine.levels_in(*self._ranges(window))
        return self._terrain._relief.metres(levels, self._terrain.cell_size / QUANTA)

    def loose_depths(self, window: Window | None = None) -> NDArray[np.float64]:
        """The depth of loose soil on the bank, in metres, laid out as `heights` is."""
        depths = self._engine.loose_in(*self._ranges(window)).astype(np.float64)
        depths *= self._terrain.cell_size / QUANTA
        levels = self._terrain._relief.levels[checked_window(window)].copy()  # in one piece, as in `metres`
        depths[levels == ABYSS] = np.nan
        return depths

    def materials(self, window: Window | None = None) -> NDArray[np.float64]:
        """Which soil is at the top of the bank, laid out as `heights` is.

        That is 0 for the top soil, and k for `strata[k - 1]`. Loose soil may lie on it.
        """
        return self._engine.materials_in(*self._ranges(window))

    def compaction(self, window: Window | None = None) -> NDArray[np.float64]:
        """The density of the uppermost soil over that of its bank, laid out as `heights` is.

        That is 1 / (1 + swell) for spoil and 1 for bank. Pressing brings either up to 1 + compaction.
        """
        return self._engine.compaction_in(*self._ranges(window))

    def height_map(
        self,
        pose: Pose,
        shape: Iterable[int] = (32, 32),
        spacing: float = 0.1,
        center: Iterable[float] = (0.0, 0.0),
    ) -> NDArray[np.float64]:
        """The ground in metres above `pose`, on a level grid that turns with its heading.

        `[i, j]` runs ahead with `i` and to the left with `j`, and the grid's middle is `center` metres ahead
        and to the left. Heights are interpolated between cells, and NaN in holes and off the site.
        """
        instance("pose", pose, Pose)
        return height_map(self._engine, pose, shape, spacing, center)

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_range: float = math.inf,
        *,
        min_range: float = 0.0,
        props: Iterable[Prop] = (),
        ignore: Collection[str] = (),
    ) -> NDArray[np.float64]:
        """The metres along each ray to the ground, a load, a body or a prop, and inf for a miss.

        Both are rows of x, y, z, and one row may serve all the rays. Directions may have any length.
        Rays pass through all that is nearer than `min_range`, and the bodies and props to `ignore`.
        """
        ranges = min_range, max_range
        return cast_rays(self._engine, origins, directions, ranges, props, ignore, False).distances

    def hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_range: float = math.inf,
        *,
        min_range: float = 0.0,
        props: Iterable[Prop] = (),
        ignore: Collection[str] = (),
    ) -> Hits:
        """As `raycast`, with what each ray hit, and the normal there."""
        return cast_rays(self._engine, origins, directions, (min_range, max_range), props, ignore, True)

    def changes(self, since: int) -> list[Window]:
        """Windows that cover, without overlap, all that has changed since `revision` was `since`."""
        if not 0 <= operator.index(since) <= self.revision:
            raise ValueError(f"since must be a revision of this simulator, 0 to {self.revision}, not {since}")
        return self._engine.changes(since)

    def survey(self) -> Terrain:
        """The ground now, without the loads: to export with `save`, or to start anew from."""
        levels = self._engine.levels_in(*self._ranges(None))
        require_spare_memory()
        return self._terrain._with_levels(levels)

    def check(self) -> None:
        """Raise `RuntimeError`, naming the cell, if soil is lost, inside steel or not at rest."""
        self._engine.check()

    def copy(self) -> Simulator:
        """An independent simulator that goes on exactly as this one would."""
        twin = object.__new__(type(self))
        state, attributes = vars(twin), vars(self)
        state.update(attributes, _engine=self._engine.copy(), _bodies={})
        twin._list_bodies()
        if others := attributes.keys() - _OWN_ATTRIBUTES:  # of a subclass, which may hold our bodies
            kept: dict[int, Any] = {id(self): twin, id(self._terrain): self._terrain}
            kept |= {id(body): twin._bodies.get(name) for name, body in self._bodies.copy().items()}
            state.update(deepcopy({name: attributes[name] for name in others}, kept))
        return twin

    __copy__ = copy

    def restore(self, saved: Simulator) -> None:
        """Become as `saved` is, in place: a copy of this simulator, made at any time.

        `saved` is unchanged, and can be restored again. A `Body` stays valid if `saved` has that body.
        `revision` goes on counting up, and `changes` covers the ground that is put back.
        """
        instance("saved", saved, Simulator)
        if saved is self:
            return
        is_copy = saved._lineage == self._lineage
        if not (is_copy or is_same_surface(saved._terrain, self._terrain)):
            raise ValueError("saved is not a copy of this simulator: it has another terrain")
        if (saved._soil, saved._gravity) != (self._soil, self._gravity):
            raise ValueError("saved is not a copy of this simulator: it has another soil or gravity")
        if not are_same_strata(saved._strata, self._strata):
            raise ValueError("saved is not a copy of this simulator: it has other strata")
        first, second = (self, saved) if id(self) < id(saved) else (saved, self)  # so that none deadlock
        with first._engine.lock, second._engine.lock:
            self._restores += 1
            ours, labels = self._engine.labels, saved._engine.labels.copy()
            if labels == ours:
                self._engine.restore(saved._engine, labels)
                return
            if not is_copy:  # as one from a file, it has labels of its own
                labels |= {name: ours[name] for name in labels.keys() & ours if ours[name].fits(labels[name])}
            self._engine.restore(saved._engine, labels)
            self._list_bodies()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bodies": self._bodies.copy()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The engine says which bodies there are: another thread may have changed them during a pickle."""
        vars(self).update(state)
        self._list_bodies()

    def _list_bodies(self) -> None:
        known = {body._label: body for body in self._bodies.values()}
        bodies = {
            name: known.get(label) or body_of(self._engine, label)
            for name, label in self._engine.labels.items()
        }
        self._bodies.clear()  # in place, since `bodies` gives out views of it
        self._bodies.update(bodies)

    def save(self, path: AnyPath, overwrite: bool = True) -> None:
        """Write everything to one file, whole or not at all. The usual ending is `.soilsim`."""
        write_archive(path, self._stored(), overwrite)

    def _stored(self) -> dict[str, Any]:
        with self._engine.lock:
            shapes = [label.shape for label in self._engine.labels.values()]
            engine = self._engine.capture()
            for body, mesh in zip(engine["bodies"], self._engine.prepared_meshes(), strict=True):
                body.update(vertices=mesh.vertices, faces=mesh.faces)
            return {
                **_stored_surface(self._terrain),
                "soil": asdict(self._soil),
                "strata": [_stored_stratum(stratum) for stratum in self._strata],
                "gravity": self._gravity,
                "shapes": [stored_shape(shape) for shape in shapes],
                "engine": engine,
            }

    @classmethod
    def load(cls, path: AnyPath) -> Simulator:
        """A simulator that goes on exactly as the saved one would have."""
        with opened_save(path) as state:
            return cls._from_state(state)

    @classmethod
    def _from_state(cls, state: Any) -> Simulator:
        require_spare_memory()
        terrain = _restored_surface(state)
        strata = [_restored_stratum(stratum) for stratum in state["strata"]]
        options: dict[str, Any] = {"strata": strata} if strata else {}  # a subclass need not take them
        sim = cls(terrain, _restored_soil(state["soil"]), gravity=state["gravity"], **options)
        labels, meshes = {}, []
        for shape, body in zip(state["shapes"], state["engine"]["bodies"], strict=True):
            meshes.append(prepared_for(Mesh(body["vertices"], body["faces"]), terrain, is_simplified=True))
            labels[body["name"]] = Label(body["name"], restored_shape(shape))
        sim._engine.load(state["engine"], labels, meshes)
        sim._list_bodies()
        sim.check()
        return sim

    def _ranges(self, window: Window | None) -> tuple[range, range]:
        rows, columns = checked_window(window)
        nx, ny = self._terrain.shape
        return range(nx)[rows], range(ny)[columns]


_OWN_ATTRIBUTES = {"_terrain", "_soil", "_strata", "_gravity", "_bodies", "_engine", "_lineage", "_restores"}


def require_one_length(paths: Mapping[str, NDArray[np.float64]]) -> None:
    """Of paths whose last two axes are their rows and the parts of a pose."""
    lengths = {name: path.shape[-2] for name, path in paths.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"every path must have the same number of rows, not {lengths}")


@contextmanager
def opened_save(path: AnyPath) -> Iterator[Any]:
    """Its state in today's format. Whatever goes wrong in using that is the file's fault."""
    version, state = read_archive(path)
    try:
        yield migrated(state, version)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _restored_soil(state: Any) -> Soil:
    sinkage = state.get("sinkage")
    return Soil(**state | {"sinkage": sinkage and Bekker(**sinkage)})


def _stored_surface(surface: Terrain) -> dict[str, Any]:
    relief = surface._relief
    return {"terrain": surface._description(), "levels": None if relief.is_flat else relief.levels}


def _restored_surface(state: Any) -> Terrain:
    return Terrain._restore(state["terrain"], state["levels"])


def _stored_stratum(stratum: Stratum) -> dict[str, Any]:
    surface = _stored_surface(stratum.surface) if isinstance(stratum.surface, Terrain) else None
    return {"soil": asdict(stratum.soil), "depth": stratum.depth, "surface": surface}


def _restored_stratum(state: Any) -> Stratum:
    surface = None if state["surface"] is None else _restored_surface(state["surface"])
    return Stratum(_restored_soil(state["soil"]), state["depth"], surface)
