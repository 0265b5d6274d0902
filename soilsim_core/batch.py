"""`Batch`: step thousands of copies of one simulator from arrays, on all cores."""

from __future__ import annotations

import operator
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine.batching import Job
from ._support.arguments import instance
from .limits import MAX_COPIES, MAX_THREADS
from .pose import Pose, checked_poses
from .recording import Recording, recording_of
from .simulator import Simulator, require_one_length


class Batch:
    """`count` copies of a simulator as it is now. `batch[i]` is a `Simulator`, which goes as one alone would.

    `threads` is by default the number of cores that this process may use. A refused call moves no copy.

    >>> from soilsim_core import Bucket, Soil, Terrain
    >>> sim = Simulator(Terrain.flat(size=(8.0, 4.0), cell_size=0.1), Soil())
    >>> bucket = sim.add_body("bucket", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2), Pose((-2, 0, 1)))
    >>> batch = Batch(sim, 2)
    >>> batch.step({"bucket": [(0, 0, 1.2, 0, 0, 0, 1), (0, 0, 0.7, 0, 0, 0, 1)]})
    >>> (batch.bodies["bucket"].payload_volume > 0).tolist()
    [False, True]
    """

    def __init__(self, sim: Simulator, count: int, threads: int | None = None) -> None:
        instance("sim", sim, Simulator)
        if not 1 <= operator.index(count) <= MAX_COPIES:
            raise ValueError(f"count must be from 1 to {MAX_COPIES:,}, not {count}")
        if threads is not None and not 1 <= operator.index(threads) <= MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {MAX_THREADS:,}, not {threads}")
        self._start, self._threads = sim.copy(), threads
        self._copies = [self._start.copy() for _ in range(count)]
        self._list_engines()

    def _list_engines(self) -> None:
        """Locks are taken in the order in which `Simulator.restore` takes any two, so that none deadlock."""
        self._engines = [each._engine for each in self._copies]
        self._locks = [each._engine.lock for each in sorted(self._copies, key=id)]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engines": [], "_locks": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._list_engines()

    def __len__(self) -> int:
        return len(self._copies)

    def __getitem__(self, index: int) -> Simulator:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no copy {index} in a batch of {len(self)}")
        return self._copies[index]

    def __iter__(self) -> Iterator[Simulator]:
        return iter(self._copies)

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} simulators>"

    @property
    def bodies(self) -> Mapping[str, BatchBody]:
        return {name: BatchBody(self, name) for name in self._copies[0].bodies}

    def step(self, poses: Mapping[str, ArrayLike]) -> None:
        """As `Simulator.step`. For each named body, give a row of x, y, z, qx, qy, qz, qw for each copy."""
        if rows := self._checked("poses", poses, ()):
            with self._job(rows) as job:
                job.follow({name: each[:, None] for name, each in rows.items()}, False, self._pool)
        else:
            for each in self._copies:
                each.step({})

    @overload
    def follow(self, paths: Mapping[str, ArrayLike], *, record: Literal[False] = False) -> None: ...
    @overload
    def follow(self, paths: Mapping[str, ArrayLike], *, record: Literal[True]) -> dict[str, Recording]: ...
    def follow(self, paths: Mapping[str, ArrayLike], *, record: bool = False) -> dict[str, Recording] | None:
        """As `Simulator.follow`, for paths of shape (copies, rows, 7). A recording's first axis is the copy.

        Ctrl-C leaves each copy somewhere along its path, and its soil at rest.
        """
        rows = self._checked("paths", paths, ("rows",))
        require_one_length(rows)
        with self._job(rows) as job:
            readings = job.follow(rows, bool(record), self._pool) if rows else {}
        return {name: recording_of(readings[name]) for name in rows} if record else None

    def teleport(self, poses: Mapping[str, ArrayLike]) -> None:
        """As `Simulator.teleport`, with rows as for `step`."""
        rows = self._checked("poses", poses, ())
        with self._job(rows) as job:
            job.check_depths({name: each[:, None] for name, each in rows.items()})
            for index, each in enumerate(self._copies):
                each.teleport({name: Pose(row[index, :3], row[index, 3:]) for name, row in rows.items()})

    def reset(self, which: ArrayLike | None = None, *, saved: Simulator | None = None) -> None:
        """Make some copies, or all, as they were at the start. `which` is their indices, or a mask.

        With `saved`, they become as that is: the first simulator as it is now, say, or one of the copies.
        """
        chosen = np.arange(len(self))
        if which is not None:
            which = np.asarray(which)
            if which.size and which.dtype.kind not in "biu":
                raise TypeError(f"which must be whole numbers or a mask, not {which.dtype}")
            chosen = chosen[which if which.size else []].ravel()
        for index in chosen.tolist():
            self._copies[index].restore(self._start if saved is None else saved)

    def _job(self, names: Collection[str]) -> Job:
        return Job(self._engines, self._locks, names)

    @property
    def _pool(self) -> tuple[ThreadPoolExecutor, int] | None:
        helpers = (self._threads or len(os.sched_getaffinity(0))) - 1
        return (_executor(helpers, os.getpid()), helpers) if helpers else None

    def _checked(
        self, argument: str, given: Mapping[str, ArrayLike], axes: tuple[str, ...]
    ) -> dict[str, NDArray[np.float64]]:
        instance(argument, given, Mapping)
        found = {}
        for name, values in given.items():
            rows = _array_of(values, f"the {argument} of {name!r}")
            if rows.ndim != 2 + len(axes) or (rows.shape[0], rows.shape[-1]) != (len(self), 7):
                shape = ", ".join([str(len(self)), *axes, "7"])
                raise ValueError(
                    f"the {argument} of {name!r} must have the shape ({shape}), "
                    f"for x, y, z, qx, qy, qz, qw, not {rows.shape}"
                )
            where = (
                "copy {0}, row {1} of the path of {name!r}" if axes else "row {0} of the poses of {name!r}"
            )
            found[name] = checked_poses(rows, where, name)
        return found


class BatchBody:
    """One body in all the copies of a batch. It reads as `Body` does, with a first axis for the copy."""

    def __init__(self, batch: Batch, name: str) -> None:
        self._batch, self._name = batch, name

    @property
    def name(self) -> str:
        return self._name

    @property
    def pose(self) -> NDArray[np.float64]:
        """Rows of x, y, z, qx, qy, qz, qw."""
        with self._batch._job([self._name]) as job:
            return job.poses()

    @property
    def payload_volume(self) -> NDArray[np.float64]:
        return self._read(Job.payloads).payload_volume

    @property
    def payload_mass(self) -> NDArray[np.float64]:
        return self._read(Job.payloads).payload_mass

    @property
    def force(self) -> NDArray[np.float64]:
        return self._read(Job.wrenches).force

    @property
    def torque(self) -> NDArray[np.float64]:
        return self._read(Job.wrenches).torque

    @property
    def work(self) -> NDArray[np.float64]:
        return self._read(Job.wrenches).work

    def height_map(
        self, shape: Iterable[int] = (32, 32), spacing: float = 0.1, center: Iterable[float] = (0.0, 0.0)
    ) -> NDArray[np.float64]:
        with self._batch._job([self._name]) as job:
            return job.height_maps(shape, spacing, center, self._batch._pool)

    def _read(self, reader: Any) -> Recording:
        with self._batch._job([self._name]) as job:
            return recording_of(reader(job, self._batch._pool))


def _array_of(values: ArrayLike, what: str) -> NDArray[np.float64]:
    try:
        return np.array(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        lengths = (
            [len(row) for row in values if isinstance(row, Sized)] if isinstance(values, list | tuple) else []
        )
        odd = [index for index, length in enumerate(lengths) if length != lengths[0]]
        cause = f"row {odd[0]} has {lengths[odd[0]]} items, and row 0 has {lengths[0]}" if odd else error
        raise ValueError(f"{what} must be an array of numbers: {cause}") from None


@cache
def _executor(threads: int, process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, and so needs another."""
    return ThreadPoolExecutor(threads, "soilsim batch")
