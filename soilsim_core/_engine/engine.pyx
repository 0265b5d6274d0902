"""Let Python call the engine: convert metres to cells and quanta, and admit one caller at a time."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..pose cimport Pose as PublicPose
from .audit cimport audit
from .base.containers cimport guarded, reset, sort
from .base.geometry cimport Pose, Quaternion, Vec, minus, times
from .base.relief cimport QUANTA, SKY
from .copying cimport copy_world, restore_world
from .data.body cimport Body
from .data.contacts cimport RECORD_SIZE, Record
from .data.ground cimport site_of, tiles_over
from .data.world cimport World, append_body, quantum_volume
from .forces.stiffness cimport find_stiffness
from .gear.reading cimport find_gear_stiffness, read_pull
from .geology cimport lay_soils
from .lock cimport Lock, acquire, release
from .payload_reading cimport read_payload
from .prepared cimport PreparedMesh
from .readout cimport (
    array_of, compaction_in, ledger_of, levels_in, load_surface, loose_in, materials_in, windows_changed,
)
from .snapshot cimport capture_body, capture_site, check_owners, load_body, load_site
from .snapshot_gear cimport capture_gear, load_gear, outline_of
from .stepping.active_set cimport release_active
from .stepping.crews cimport Goals, drop_goals
from .stepping.edits cimport add_body, add_gear, pour, remove_body, teleport
from .stepping.step cimport Journey, set_out, travel_a_while, wrench_on
from .workspace cimport Workspace, borrow_workspace, return_workspace

from collections.abc import Mapping

import numpy as np

from .. import limits

cdef enum:
    FIRST_PARCEL = 64 * QUANTA

cdef double MAX_DEPTH = limits.MAX_DEPTH

cdef str OUT_OF_MEMORY = (
    "this simulator ran out of memory in the middle of a change, and can no longer be used: "
    "go on from a copy or a save"
)


cdef class Engine:
    def __cinit__(self):
        self.lock = Lock()

    def __init__(self, relief, corner, double cell_size, soil, double gravity, uint64_t seed, list strata):
        cdef World* world = &self.world
        world.origin, world.cell_size = vec_of((*corner, relief.datum)), cell_size
        world.random_state = seed
        self.geology = lay_soils(world, relief, soil, strata, gravity)

        tiles = tiles_over(site_of(&world.ground))
        self.peaks = np.full(1 if relief.is_flat else tiles.end_i * tiles.end_j, SKY, np.int32)
        cdef int32_t[::1] peaks = self.peaks
        world.ground.peaks = &peaks[0]

        self.lowest_ground = relief.datum + relief.lowest * cell_size / QUANTA
        self.arguments = relief, corner, cell_size, soil, gravity, seed, strata
        self.indices, self.meshes, self.labels = {}, [], {}

    # ---- Changes ----

    def add_body(self, name, label, PreparedMesh mesh, pose):
        cdef Pose start = self.pose_of(name, pose)
        with self.lock:
            self.require_vacancy(name)
            self.begin_change()
            try:
                self.enrol(name, label, mesh)
                if label.is_gear:
                    guarded(add_gear, &self.world, &mesh.shape, outline_of(&self.world, label.shape), &start)
                else:
                    with nogil:
                        guarded(add_body, &self.world, &mesh.shape, &start)
            except MemoryError:
                self.abandon()
            self.end_change(is_repeated=False)

    def remove_body(self, name):
        cdef size_t index
        with self.lock:
            index = self.index_of(name)
            self.begin_change()
            try:
                with nogil:
                    guarded(remove_body, &self.world, index)
                del self.indices[name], self.meshes[index], self.labels[name]
                self.indices = {other: number for number, other in enumerate(self.indices)}
            except MemoryError:
                self.abandon()
            self.end_change(is_repeated=False)

    def step(self, poses):
        acquire(self.lock)
        try:
            self.begin_change()
            try:
                self.travel(Journey(self.goals_of(poses), 1, NULL, False))
            finally:
                self.end_change(is_repeated=True)
        finally:
            release(self.lock)

    def teleport(self, poses):
        cdef Goals goals
        with self.lock:
            self.begin_change()
            try:
                goals = self.goals_of(poses)
                if goals.count:
                    with nogil:
                        guarded(teleport, &self.world, &goals)
            except MemoryError:
                self.abandon()
            finally:
                self.end_change(is_repeated=False)

    def follow(self, dict paths, bint is_recorded):
        """Return each body's rows of force, torque, work, payload volume and mass, if they are recorded."""
        cdef const int[::1] indices
        cdef const double[:, :, ::1] poses
        cdef double[:, :, ::1] readings
        cdef Journey journey
        with self.lock:
            self.require_rest()
            bodies = sorted([(self.index_of(name), name) for name in paths])
            for name, rows in paths.items():
                self.check_depth(name, rows[:, 2].min(initial=INFINITY))
            if not paths:
                return {}
            indices = np.array([index for index, _ in bodies], np.intc)
            poses = np.ascontiguousarray(np.stack([paths[name] for _, name in bodies], axis=1))
            readings = table = np.empty((len(poses) * is_recorded, len(paths), RECORD_SIZE))
            if len(poses):
                journey.goals = Goals(&indices[0], <const Pose*>&poses[0, 0, 0], len(indices), 0)
                journey.steps, journey.needs_substep = len(poses), False
                journey.records = <Record*>&readings[0, 0, 0] if is_recorded else NULL
                self.begin_change()
                try:
                    self.travel(journey)
                finally:
                    self.end_change(is_repeated=True)
        return {name: table[:, column] for column, (_, name) in enumerate(bodies)}

    def pour(self, double x, double y, double volume):
        cdef Vec point = times(minus(Vec(x, y, 0), self.world.origin), 1 / self.world.cell_size)
        cdef int64_t amount, poured = 0, parcel
        point.x = min(max(point.x, 0), self.world.ground.relief.ni - 0.5)
        point.y = min(max(point.y, 0), self.world.ground.relief.nj - 0.5)
        point.z = INFINITY
        with self.lock:
            self.require_rest()
            self.world.books.pour_remainder += volume / quantum_volume(&self.world)
            amount = round(self.world.books.pour_remainder)
            self.world.books.pour_remainder -= amount
            # In parcels, so that Ctrl-C is heard and a growing pile meets the bodies that hover near it.
            while poured < amount:
                parcel = min(amount - poured, max(FIRST_PARCEL, poured // 4 if self.indices else poured * 7))
                self.begin_change()
                try:
                    with nogil:
                        guarded(pour, &self.world, point, parcel)
                except MemoryError:
                    self.abandon()
                self.end_change(is_repeated=False)
                poured += parcel
                PyErr_CheckSignals()

    def set_belt(self, name, double metres):
        with self.lock:
            self.require_rest()
            self.body_named(name).gear.belt = metres / self.world.cell_size

    def abandon(self):
        """Raise MemoryError, now and in every later call. The world's memory is free for the caller."""
        self.is_abandoned, self.workspace = True, None
        reset(self.world)
        raise MemoryError(OUT_OF_MEMORY) from None

    # ---- Readings ----

    def levels_in(self, rows, columns):
        with self.lock:
            return levels_in(self.usable(), rows, columns)

    def loose_in(self, rows, columns):
        with self.lock:
            return loose_in(self.usable(), rows, columns)

    def materials_in(self, rows, columns):
        with self.lock:
            return materials_in(self.usable(), rows, columns)

    def compaction_in(self, rows, columns):
        with self.lock:
            return compaction_in(self.usable(), rows, columns)

    def changes(self, uint64_t since):
        with self.lock:
            return windows_changed(self.usable(), since)

    def soil_points(self, name):
        with self.lock:
            return load_surface(&self.world, self.body_named(name))

    def pose(self, name):
        cdef Pose pose
        with self.lock:
            pose = self.body_named(name).pose
        return (
            pose.position.x, pose.position.y, pose.position.z,
            pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w,
        )

    def payload_volume(self, name):
        with self.lock:
            return read_payload(&self.world, self.body_named(name)).volume

    def payload_mass(self, name):
        with self.lock:
            return read_payload(&self.world, self.body_named(name)).mass

    def soil_volume(self, name):
        with self.lock:
            return self.body_named(name).weighed * quantum_volume(&self.world)

    def force(self, name):
        with self.lock:
            return array_of(wrench_on(&self.world, self.body_named(name)).force)

    def torque(self, name):
        with self.lock:
            return array_of(wrench_on(&self.world, self.body_named(name)).torque)

    def stiffness(self, name):
        result = np.zeros((6, 6))
        cdef double[:, ::1] matrix = result
        with self.lock:
            body = self.body_named(name)
            if body.gear.outline.kind:
                find_gear_stiffness(&self.world, body, &matrix[0, 0], False)
            else:
                guarded(find_stiffness, &self.world, body, &matrix[0, 0])
        return result

    def belt(self, name):
        with self.lock:
            return self.body_named(name).gear.belt * self.world.cell_size

    def belt_force(self, name):
        with self.lock:
            return read_pull(&self.world, self.body_named(name)) + 0.0

    def work(self, name):
        with self.lock:
            return wrench_on(&self.world, self.body_named(name)).work

    def ledger(self):
        with self.lock:
            return ledger_of(self.usable())

    def poured(self):
        with self.lock:
            return self.usable().books.poured * quantum_volume(&self.world)

    def revision(self):
        with self.lock:
            return self.usable().ground.revision

    def check(self):
        with self.lock:
            audit(self.usable())

    # ---- Copies and saves ----

    def copy(self):
        cdef Engine twin = Engine.__new__(Engine)
        with self.lock:
            guarded(copy_world, &twin.world, self.usable())
            twin.indices, twin.meshes, twin.labels = self.indices.copy(), self.meshes[:], self.labels.copy()
        twin.arguments, twin.peaks, twin.lowest_ground = self.arguments, self.peaks, self.lowest_ground
        twin.geology = self.geology
        return twin

    def restore(self, Engine saved, dict labels):
        """The caller holds both locks, and has seen that the survey, soils and gravity are the same."""
        self.require_rest()
        saved.usable()
        indices, meshes = saved.indices.copy(), saved.meshes[:]
        try:
            guarded(restore_world, &self.world, &saved.world)
        except MemoryError:
            self.abandon()
        self.indices, self.meshes, self.labels = indices, meshes, labels

    def __reduce__(self):
        with self.lock:
            return Engine, self.arguments, (self.capture(), dict(self.labels), list(self.meshes))

    def __setstate__(self, state):
        self.load(*state)

    def capture(self):
        with self.lock:
            bodies = []
            for name in self.indices:
                body = self.body_named(name)
                state = capture_gear(body) if body.gear.outline.kind else capture_body(&self.world, body)
                bodies.append(state | {"name": name})
            return {"site": capture_site(self.usable()), "bodies": bodies}

    def prepared_meshes(self):
        return list(self.meshes)

    def load(self, state, dict labels, list meshes):
        """Into an engine that is new."""
        cdef PreparedMesh mesh
        load_site(self.usable(), state["site"])
        for body, mesh in zip(state["bodies"], meshes, strict=True):
            label = labels[body["name"]]
            self.require_vacancy(body["name"])
            self.enrol(body["name"], label, mesh)
            guarded(append_body, &self.world, &mesh.shape)
            if label.is_gear:
                load_gear(&self.world, &self.world.bodies.back(), label.shape, body)
            else:
                load_body(&self.world, &self.world.bodies.back(), body)
        check_owners(&self.world)

    # ---- Checks and bookkeeping ----

    cdef inline World* usable(self) except NULL:
        if self.is_abandoned:
            raise MemoryError(OUT_OF_MEMORY)
        if self.is_lent:
            raise RuntimeError("a signal handler may not use a simulator while its batch works on it")
        return &self.world

    cdef inline int require_rest(self) except -1:
        self.usable()
        if self.workspace is not None:
            raise RuntimeError("a signal handler may read the simulator during a step, but not change it")
        return 0

    cdef inline int begin_change(self) except -1:
        self.require_rest()
        self.workspace = borrow_workspace()
        self.world.scratch = &self.workspace.scratch
        return 0

    cdef inline int end_change(self, bint is_repeated) except -1:
        cdef Workspace workspace = self.workspace
        if self.is_abandoned:
            return 0
        release_active(&self.world)
        self.workspace = None
        self.world.scratch = NULL
        return return_workspace(workspace, is_repeated)

    cdef int require_vacancy(self, name) except -1:
        self.usable()
        if name in self.indices:
            raise ValueError(f"there is already a body named {name!r}")
        if len(self.indices) == limits.MAX_BODIES:
            raise ValueError(f"a simulator takes at most {limits.MAX_BODIES} bodies")
        return 0

    cdef int enrol(self, name, label, PreparedMesh mesh) except -1:
        self.indices[name], self.labels[name] = len(self.indices), label
        self.meshes.append(mesh)
        return 0

    cdef Py_ssize_t index_of(self, name) except -1:
        self.usable()
        index = self.indices.get(name)
        if index is None:
            raise KeyError(f"there is no body named {name!r}; the bodies are {list(self.indices)}")
        return index

    cdef inline Body* body_named(self, name) except NULL:
        return &self.world.bodies[self.index_of(name)]

    cdef Goals goals_of(self, poses) except *:
        """A call that names no body is one for all, in their present poses."""
        cdef Workspace work = self.workspace
        cdef size_t count = self.world.bodies.size(), index
        if type(poses) is not dict:
            if not isinstance(poses, Mapping):
                raise TypeError(f"poses must be a mapping of names to poses, not {type(poses).__name__}")
            poses = dict(poses)
        work.named.clear()
        work.named.reserve(count)
        work.goals.reserve(count)
        work.goals_by_body.reserve(count)
        work.goals_by_body.resize(max(count, work.goals_by_body.size()))
        for name, pose in (<dict>poses).items():
            index = self.index_of(name)
            work.goals_by_body[index] = self.pose_of(name, pose)
            work.named.push_back(index)
        for index in range(count if work.named.empty() else 0):
            work.goals_by_body[index] = self.world.bodies[index].pose
            work.named.push_back(index)

        if work.named.size() > 1:
            sort(work.named.data(), work.named.data() + work.named.size())
        work.goals.clear()
        for index in range(work.named.size()):
            work.goals.push_back(work.goals_by_body[work.named[index]])
        return Goals(work.named.data(), work.goals.data(), work.named.size(), 0)

    cdef Pose pose_of(self, name, pose) except *:
        if not isinstance(pose, PublicPose):
            raise TypeError(f"the pose of {name!r} must be a Pose, not {type(pose).__name__}")
        cdef Pose result = pose_from(<PublicPose>pose)
        self.check_depth(name, result.position.z)
        return result

    cdef inline int check_depth(self, name, double z) except -1:
        if self.lowest_ground - z > MAX_DEPTH:
            raise ValueError(
                f"{name!r} would be {self.lowest_ground - z:g} m below the ground, whose lowest point is at "
                f"z = {self.lowest_ground:g}; the limit is {MAX_DEPTH:g} m"
            )
        return 0

    cdef int travel(self, Journey journey) except -1:
        """Most steps need no sub-step, and are over sooner than the GIL could be handed on."""
        try:
            guarded(set_out, &self.world, &journey)
            while journey.steps:
                with nogil:
                    guarded(travel_a_while, &self.world, &journey)
                if journey.steps:
                    PyErr_CheckSignals()
                    self.usable()
        except MemoryError:
            self.abandon()
        finally:
            if not self.is_abandoned:
                drop_goals(&self.world, &journey.goals)
        return 0


cdef Pose pose_from(PublicPose pose) except *:
    cdef double x, y, z, w
    x, y, z, w = pose.orientation
    return Pose(vec_of(pose.position), Quaternion(x, y, z, w))


cdef inline Vec vec_of(tuple values) except *:
    cdef double x, y, z
    x, y, z = values
    return Vec(x, y, z)
