"""Let Python call the engine: convert metres to cells and quanta, and admit one caller at a time."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from .audit cimport audit
from .base.containers cimport guarded, guarded_test, reset, vector
from .base.geometry cimport Pose, Quaternion, Vec, minus, times
from .base.material cimport material_of
from .base.relief cimport QUANTA, Relief
from .bodies.mesh cimport set_features, set_mesh
from .data.body cimport Body, payload
from .data.ground cimport ground_gain
from .data.world cimport World
from .forces.wrench cimport wrench_on
from .readout cimport levels_in, load_surface, loose_in, windows_changed
from .snapshot cimport capture_body, capture_site, check_owners, restore_body, restore_site
from .soil.relax cimport slopes_at
from .stepping.edits cimport add_body, pour, remove_body, teleport
from .stepping.schedule cimport advance_poses
from .stepping.step cimport begin_step, substep

from collections.abc import Mapping
from threading import RLock

import numpy as np

from .. import limits
from .._support.memory import require_spare_memory
from ..pose import Pose as PublicPose
from .features import features_of

cdef enum:
    SUBSTEPS_BETWEEN_SIGNALS = 32
    MOVES_PER_SUBSTEP = 256  # of about the same cost
    FIRST_PARCEL = 64 * QUANTA

cdef double MAX_DEPTH = limits.MAX_DEPTH

cdef str OUT_OF_MEMORY = (
    "this simulator ran out of memory in the middle of a change, and can no longer be used: "
    "go on from a copy or a save"
)


cdef struct Journey:
    # The steps that one call still has to take.
    const Pose* goals  # a pose for every body, step after step
    Py_ssize_t steps


cdef class Engine:
    cdef World world  # reached through `usable`
    cdef vector[Pose] goals
    cdef const int32_t[:, :] levels  # keeps `world.site.relief` alive
    cdef double lowest_ground  # metres
    cdef tuple arguments
    cdef dict indices
    cdef list meshes
    cdef readonly dict labels  # the caller's object for each body, which a pickle takes with the state
    cdef readonly object lock
    cdef bint is_moving, is_abandoned
    cdef double pour_remainder  # the part of a quantum that rounding has held back, so that tiny pours add up

    def __init__(self, relief, corner, double cell_size, soil, double gravity, uint64_t seed):
        self.levels = relief.levels
        self.world.site.relief = Relief(
            self.levels.shape[0], self.levels.shape[1], &self.levels[0, 0],
            self.levels.strides[0] // 4, self.levels.strides[1] // 4,
        )
        self.world.origin = vec_of((*corner, relief.datum))
        self.world.cell_size = cell_size
        self.world.summit = relief.highest
        self.world.slopes = slopes_at(soil.repose_angle)
        self.world.material = material_of(soil, gravity, cell_size)
        self.world.site.is_all_bank = soil.swell > 0 or soil.cohesion > 0
        self.world.site.gentle = self.world.slopes.gentle
        self.world.random_state = seed
        self.lowest_ground = relief.datum + relief.lowest * cell_size / QUANTA
        self.arguments = relief, corner, cell_size, soil, gravity, seed
        self.indices, self.meshes, self.labels = {}, [], {}
        self.lock = RLock()

    def add_body(self, name, label, vertices, faces, pose):
        cdef Pose start = self.pose_of(name, pose)
        cdef Body* body
        with self.lock:
            self.require_rest()
            self.require_vacancy(name)
            features = features_of(vertices, faces)
            try:
                body = self.new_body(name, vertices, faces, features)
                self.labels[name] = label
                with nogil:
                    guarded(add_body, &self.world, body, &start)
            except MemoryError:
                self.abandon()

    def remove_body(self, name):
        cdef size_t index
        with self.lock:
            self.require_rest()
            index = self.index_of(name)
            try:
                del self.indices[name], self.meshes[index], self.labels[name]
                self.indices = {other: number for number, other in enumerate(self.indices)}
                with nogil:
                    guarded(remove_body, &self.world, index)
            except MemoryError:
                self.abandon()

    def step(self, poses):
        with self.lock:
            self.set_goals(poses)
            self.travel(Journey(self.goals.data(), 1))

    def teleport(self, poses):
        with self.lock:
            self.set_goals(poses)
            try:
                with nogil:
                    guarded(teleport, &self.world, self.goals.data())
            except MemoryError:
                self.abandon()

    def follow(self, dict paths, Py_ssize_t steps):
        cdef double[:, :, ::1] goals
        with self.lock:
            self.require_rest()
            table = np.empty((steps, len(self.indices), 7))
            for name, index in self.indices.items():
                table[:, index] = self.pose(name)
                self.world.bodies[index].is_named = name in paths
            for name, rows in paths.items():
                table[:, self.index_of(name)] = rows
                self.check_depth(name, rows[:, 2].min(initial=INFINITY))
            if table.size:
                goals = table
                self.travel(Journey(<const Pose*>&goals[0, 0, 0], steps))

    def pour(self, double x, double y, double volume):
        cdef Vec point = times(minus(Vec(x, y, 0), self.world.origin), 1 / self.world.cell_size)
        cdef int64_t amount, poured = 0, parcel
        point.x = min(max(point.x, 0), self.levels.shape[0] - 0.5)
        point.y = min(max(point.y, 0), self.levels.shape[1] - 0.5)
        point.z = INFINITY
        with self.lock:
            self.require_rest()
            self.pour_remainder += volume / self.quantum_volume()
            amount = round(self.pour_remainder)
            self.pour_remainder -= amount
            # In parcels, so that Ctrl-C is heard and a growing pile meets the bodies that hover near it.
            while poured < amount:
                parcel = min(amount - poured, max(FIRST_PARCEL, poured // 4 if self.indices else poured * 7))
                self.usable()
                try:
                    with nogil:
                        guarded(pour, &self.world, point, parcel)
                except MemoryError:
                    self.abandon()
                poured += parcel
                PyErr_CheckSignals()

    def levels_in(self, rows, columns):
        with self.lock:
            return levels_in(self.usable(), rows, columns)

    def loose_in(self, rows, columns):
        with self.lock:
            return loose_in(self.usable(), rows, columns)

    def changes(self, uint64_t since):
        with self.lock:
            return windows_changed(self.usable(), since)

    def soil_points(self, name):
        with self.lock:
            return load_surface(&self.world, &self.world.bodies[self.index_of(name)])

    def pose(self, name):
        cdef Pose pose
        with self.lock:
            pose = self.world.bodies[self.index_of(name)].pose
        return (
            pose.position.x, pose.position.y, pose.position.z,
            pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w,
        )

    def payload_volume(self, name):
        with self.lock:
            return payload(&self.world.bodies[self.index_of(name)]) * self.quantum_volume()

    def force(self, name):
        with self.lock:
            return array_of(wrench_on(&self.world, &self.world.bodies[self.index_of(name)]).force)

    def torque(self, name):
        with self.lock:
            return array_of(wrench_on(&self.world, &self.world.bodies[self.index_of(name)]).torque)

    def work(self, name):
        with self.lock:
            return self.world.bodies[self.index_of(name)].work

    def ledger(self):
        cdef int64_t carried = 0
        cdef size_t index
        with self.lock:
            for index in range(self.world.bodies.size()):
                carried += payload(&self.world.bodies[index])
            ground = ground_gain(self.usable()) - self.world.swollen
            amounts = self.world.poured, ground, carried, self.world.left
            return [amount * self.quantum_volume() / (1 + self.world.material.swell) for amount in amounts]

    def poured(self):
        with self.lock:
            return self.usable().poured * self.quantum_volume()

    def revision(self):
        with self.lock:
            return 0 if self.usable().site.newest == NULL else self.world.site.newest.revision

    def check(self):
        with self.lock:
            self.usable()
            try:
                audit(&self.world)
            except MemoryError:  # which may leave a tile half made
                self.abandon()

    def abandon(self):
        """Raise MemoryError, now and in every later call. The world's memory is free for the caller."""
        self.is_abandoned = True
        reset(self.world)
        raise MemoryError(OUT_OF_MEMORY) from None

    def __reduce__(self):
        with self.lock:
            return Engine, self.arguments, (self.capture(), dict(self.labels))

    def __setstate__(self, state):
        self.restore(*state)

    def capture(self):
        with self.lock:
            self.usable()
            bodies = [
                capture_body(&self.world.bodies[index]) | self.meshes[index] | {"name": name}
                for name, index in self.indices.items()
            ]
            return {"site": capture_site(&self.world), "bodies": bodies, "unpoured": self.pour_remainder}

    def restore(self, state, dict labels):
        self.usable()
        self.pour_remainder, self.labels = state["unpoured"], labels
        restore_site(&self.world, state["site"])
        for body in state["bodies"]:
            name, vertices, faces = body["name"], body["vertices"], body["faces"]
            self.require_vacancy(name)
            require_spare_memory()
            features = features_of(vertices, faces)
            restore_body(&self.world, self.new_body(name, vertices, faces, features), body)
        check_owners(&self.world)

    cdef inline World* usable(self) except NULL:
        if self.is_abandoned:
            raise MemoryError(OUT_OF_MEMORY)
        return &self.world

    cdef int require_vacancy(self, name) except -1:
        if name in self.indices:
            raise ValueError(f"there is already a body named {name!r}")
        if len(self.indices) == limits.MAX_BODIES:
            raise ValueError(f"a simulator takes at most {limits.MAX_BODIES} bodies")
        return 0

    cdef Body* new_body(self, name, vertices, faces, features) except NULL:
        cdef const double[:, ::1] points = vertices
        cdef const int64_t[:, ::1] corners = faces
        self.meshes.append({"vertices": vertices, "faces": faces})
        guarded(append_body, &self.world, &self.goals)
        cdef Body* body = &self.world.bodies.back()
        body.index = self.indices[name] = len(self.indices)
        set_mesh(body, points, corners, self.world.cell_size)
        set_features(body, features, self.world.cell_size)
        return body

    cdef int set_goals(self, poses) except -1:
        cdef size_t index
        if not isinstance(poses, (dict, Mapping)):
            raise TypeError(f"poses must be a mapping of names to poses, not {type(poses).__name__}")
        self.require_rest()
        for index in range(self.world.bodies.size()):
            self.goals[index] = self.world.bodies[index].pose
            self.world.bodies[index].is_named = not poses  # a step that names none is one for all
        for name, pose in poses.items():
            index = self.index_of(name)
            self.goals[index], self.world.bodies[index].is_named = self.pose_of(name, pose), True
        return 0

    cdef Pose pose_of(self, name, pose) except *:
        cdef Pose result
        if not isinstance(pose, PublicPose):
            raise TypeError(f"the pose of {name!r} must be a Pose, not {type(pose).__name__}")
        result.position = vec_of(pose.position)
        x, y, z, w = pose.orientation
        result.orientation = Quaternion(x, y, z, w)
        self.check_depth(name, result.position.z)
        return result

    cdef inline int check_depth(self, name, double z) except -1:
        if self.lowest_ground - z > MAX_DEPTH:
            raise ValueError(
                f"{name!r} would be {self.lowest_ground - z:g} m below the ground, whose lowest point is at "
                f"z = {self.lowest_ground:g}; the limit is {MAX_DEPTH:g} m"
            )
        return 0

    cdef double quantum_volume(self) noexcept:
        return self.world.cell_size * self.world.cell_size * self.world.cell_size / QUANTA

    cdef Py_ssize_t index_of(self, name) except -1:
        self.usable()
        index = self.indices.get(name)
        if index is None:
            raise KeyError(f"there is no body named {name!r}; the bodies are {list(self.indices)}")
        return index

    cdef int require_rest(self) except -1:
        self.usable()
        if self.is_moving:
            raise RuntimeError("a signal handler may read the simulator during a step, but not change it")
        return 0

    cdef int travel(self, Journey journey) except -1:
        """Most steps need no sub-step, and are over sooner than the GIL could be handed on."""
        begin_step(&self.world, journey.goals)
        cdef bint needed = advance_poses(&self.world), arrived = False  # neither allocates
        if not needed and self.world.time == 1 and journey.steps == 1:
            return 0
        self.is_moving = True
        try:
            while True:
                with nogil:
                    arrived = guarded_test(travel_a_while, &self.world, &journey, needed)
                if arrived:
                    return 0
                needed = False
                PyErr_CheckSignals()
                self.usable()
        except MemoryError:
            self.abandon()
        finally:
            self.is_moving = False


cdef void append_body(World* world, vector[Pose]* goals) noexcept nogil:
    world.bodies.resize(world.bodies.size() + 1)
    goals.resize(world.bodies.size())


cdef bint travel_a_while(World* world, Journey* journey, bint needed) noexcept nogil:
    """Return whether the journey is over. Either way, the world is in a valid state."""
    cdef int effort = 0
    while True:
        if needed:
            substep(world)
        effort += MOVES_PER_SUBSTEP if needed else 1
        if world.time == 1:
            if journey.steps == 1:
                return True
            journey.steps -= 1
            journey.goals += world.bodies.size()
            begin_step(world, journey.goals)
        if effort >= SUBSTEPS_BETWEEN_SIGNALS * MOVES_PER_SUBSTEP:
            return False
        needed = advance_poses(world)


cdef inline object array_of(Vec a):
    return np.array((a.x + 0.0, a.y + 0.0, a.z + 0.0))  # with no negative zero


cdef inline Vec vec_of(values) except *:
    x, y, z = values
    return Vec(x, y, z)
