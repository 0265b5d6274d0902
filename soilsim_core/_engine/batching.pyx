"""Do one job on many engines, on several threads that each take the next engine as they come free."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libcpp.atomic cimport atomic

from .base.containers cimport guarded, vector
from .base.geometry cimport Pose
from .data.body cimport Body
from .data.contacts cimport RECORD_SIZE, Record
from .data.world cimport World
from .engine cimport Engine
from .lock cimport Lock, acquire, release
from .sampling cimport sampling_of
from .sensing.height_map cimport Sampling, sample_heights
from .stepping.active_set cimport release_active
from .stepping.crews cimport Goals, drop_goals
from .stepping.payload cimport find_payload
from .stepping.step cimport Journey, set_out, travel_a_while, wrench_on
from .workspace cimport Workspace, borrow_workspace, return_workspace

from concurrent.futures import wait

import numpy as np

cdef enum:
    POSE_SIZE = 7
    ROUNDS_A_SIGNAL = 64  # of work, between looks for Ctrl-C
    SHARES = 64  # that each thread takes, about: with more they wait for each other, and with fewer one lags


cdef enum Task:
    TRAVEL
    READ_POSE
    READ_WRENCH
    READ_PAYLOAD
    READ_HEIGHTS


cdef class Job:
    """For some bodies. It holds the engines' locks, taken in the order given, until it is left."""
    cdef list engines, locks, names
    cdef Py_ssize_t locked, count, width, share
    cdef vector[World*] worlds
    cdef vector[int] bodies  # for each engine, the index of each name
    cdef Task task
    cdef Py_ssize_t steps, stride  # of each engine's journey, and of its part of the results
    cdef const Pose* goals
    cdef double* results  # or NULL
    cdef Sampling grid
    cdef atomic[Py_ssize_t] taken
    cdef atomic[bint] is_stopped

    def __init__(self, list engines, list locks, names):
        self.locks = locks
        self.engines, self.names, self.count, self.width = engines, list(names), len(engines), len(names)

    def __enter__(self):
        try:
            for lock in self.locks:
                acquire(<Lock?>lock)
                self.locked += 1
            self.find_bodies()
        except BaseException:
            self.__exit__(None, None, None)
            raise
        return self

    def __exit__(self, kind, error, traceback):
        for lock in self.locks[:self.locked]:
            release(<Lock>lock)

    def follow(self, dict paths, bint is_recorded, pool):
        """Each path is (engines, steps, 7). Return each body's records, as `Engine.follow` does."""
        cdef const double[:, :, :, ::1] goals
        self.check_depths(paths)
        poses = [paths[name][:, :, None] for name in self.names]
        goals = poses = np.ascontiguousarray(poses[0] if self.width == 1 else np.concatenate(poses, axis=2))
        self.steps = goals.shape[1]
        table = np.empty((self.count, self.steps * is_recorded, self.width, RECORD_SIZE))
        if self.steps:
            self.goals = <const Pose*>&goals[0, 0, 0, 0]
            self.run(TRAVEL, table, pool)
        return {name: table[:, :, column] for column, name in enumerate(self.names)}

    def check_depths(self, dict paths):
        cdef const double[::1] lowest
        cdef Py_ssize_t number = 0
        for name, rows in paths.items():
            lowest = rows[:, :, 2].min(axis=1, initial=INFINITY)
            try:
                for number in range(self.count):
                    (<Engine>self.engines[number]).check_depth(name, lowest[number])
            except ValueError as error:
                raise ValueError(f"copy {number}: {error}") from None

    def poses(self):
        return self.run(READ_POSE, np.empty((self.count, POSE_SIZE)), None)

    def wrenches(self, pool):
        """As records, without the payloads."""
        return self.run(READ_WRENCH, np.zeros((self.count, RECORD_SIZE)), pool)

    def payloads(self, pool):
        """As records, without the wrenches."""
        return self.run(READ_PAYLOAD, np.zeros((self.count, RECORD_SIZE)), pool)

    def height_maps(self, shape, spacing, center, pool):
        self.grid = sampling_of(shape, spacing, center)
        return self.run(READ_HEIGHTS, np.empty((self.count, self.grid.rows, self.grid.columns)), pool)

    def help(self):
        self.work(False)

    cdef int find_bodies(self) except -1:
        """The names are put in the order of their bodies, in which a step takes them."""
        cdef Engine engine = self.engines[0]
        cdef Py_ssize_t number, index, last
        places = sorted([(engine.indices.get(name, -1), name) for name in self.names])
        self.names = [name for _, name in places]
        self.worlds.reserve(self.count)
        self.bodies.reserve(self.count * self.width)
        for number, engine in enumerate(self.engines):
            engine.require_rest()
            self.worlds.push_back(&engine.world)
            last = -1
            for name in self.names:
                try:
                    index = engine.index_of(name)
                except KeyError as error:
                    raise KeyError(f"copy {number}: {error.args[0]}") from None
                if index < last:
                    raise ValueError(f"copy {number} has had its bodies added in another order than copy 0")
                self.bodies.push_back(index)
                last = index
        return 0

    cdef object run(self, Task task, results, pool):
        """`pool` is an executor and the number of its threads, which help the caller's; or else None."""
        cdef double[::1] values = results.reshape(-1)
        executor, helpers = pool or (None, 0)
        self.task, self.stride = task, values.shape[0] // self.count
        self.results = &values[0] if self.stride else NULL
        self.share = max(self.count // (SHARES * (helpers + 1)), 1)
        self.taken.store(0)
        futures = []
        for engine in self.engines:
            (<Engine>engine).is_lent = True
        try:
            for _ in range(min(helpers, self.count - 1)):
                futures.append(executor.submit(self.help))
            self.work(True)
            wait([future for future in futures if not future.cancel()])
        finally:
            self.is_stopped.store(True)
            join(futures)
            for engine in self.engines:
                (<Engine>engine).is_lent = False
        for future in futures:
            if not future.cancelled():
                future.result()
        return results

    cdef int work(self, bint hears_signals) except -1:
        cdef Workspace workspace = borrow_workspace()
        cdef Py_ssize_t first, number = 0, rounds = 0
        try:
            with nogil:
                while not self.is_stopped.load():
                    first = self.taken.fetch_add(self.share)
                    if first >= self.count:
                        break
                    for number in range(first, min(first + self.share, self.count)):
                        self.worlds[number].scratch = &workspace.scratch
                        if self.task == TRAVEL:
                            self.travel(number, &rounds if hears_signals else NULL)
                        else:
                            self.read(number)
                        self.worlds[number].scratch = NULL
        except MemoryError:
            self.is_stopped.store(True)
            (<Engine>self.engines[number]).abandon()
        except BaseException:
            self.worlds[number].scratch = NULL
            raise
        return return_workspace(workspace, True)

    cdef int travel(self, Py_ssize_t number, Py_ssize_t* rounds) except -1 nogil:
        """As `Engine.travel` does."""
        cdef World* world = self.worlds[number]
        cdef const Pose* goals = &self.goals[number * self.steps * self.width]
        cdef Journey journey = Journey(
            Goals(&self.bodies[number * self.width], goals, self.width, 0), self.steps, NULL, False
        )
        if self.results != NULL:
            journey.records = <Record*>&self.results[number * self.stride]
        if self.is_stopped.load():
            return 0
        guarded(set_out, world, &journey)
        while journey.steps and not self.is_stopped.load():
            guarded(travel_a_while, world, &journey)
            if rounds != NULL:
                rounds[0] += 1
                if rounds[0] % ROUNDS_A_SIGNAL == 0:
                    hear_signals(world, &journey)
        end_journey(world, &journey)
        return 0

    cdef int read(self, Py_ssize_t number) except -1 nogil:
        cdef World* world = self.worlds[number]
        cdef Body* body = &world.bodies[self.bodies[number]]
        cdef double* result = &self.results[number * self.stride]
        if self.task == READ_POSE:
            (<Pose*>result)[0] = body.pose
        elif self.task == READ_WRENCH:
            (<Record*>result).reading = wrench_on(world, body)
        elif self.task == READ_PAYLOAD:
            guarded(find_payload, world, body, &(<Record*>result).payload)
        else:
            sample_heights(world, &body.pose, &self.grid, result)
        return 0


cdef int hear_signals(World* world, Journey* journey) except -1 with gil:
    try:
        PyErr_CheckSignals()
    except BaseException:
        end_journey(world, journey)
        raise
    return 0


cdef inline void end_journey(World* world, Journey* journey) noexcept nogil:
    drop_goals(world, &journey.goals)
    release_active(world)


cdef int join(list futures) except -1:
    """Even through a second Ctrl-C, since the helpers write to the engines until they stop."""
    while not all([future.cancel() or future.done() for future in futures]):
        try:
            wait([future for future in futures if not future.cancelled()])
        except KeyboardInterrupt:
            pass
    return 0
