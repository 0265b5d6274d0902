"""The engine as Python sees it: metres outside, cells and quanta inside, and one caller at a time."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from .audit cimport audit, ground_volume
from .body cimport Body, Face, Footprint, load_of, payload, point_in
from .containers cimport vector
from .geometry cimport (
    Box, Frame, Pose, Quaternion, Vec, absolute, cross, length, minus, motion_between, plus, times, transform
)
from .lattice cimport GROUND, QUANTA, TILE_AREA, Pocket, depth
from .relax cimport slopes_at
from .schedule cimport glide
from .step cimport admit, begin_step, pour, substep
from .world cimport World

from collections.abc import Mapping
from threading import RLock

import numpy as np

from .. import limits
from ..pose import Pose as PublicPose

cdef enum:
    SUBSTEPS_BETWEEN_SIGNALS = 32
    MOVES_PER_SUBSTEP = 256  # of about the same cost
    FIRST_PARCEL = 64 * QUANTA

cdef double LOWEST_POSE = -limits.MAX_DEPTH


cdef struct Journey:
    # The steps that one call still has to take.
    const Pose* goals  # a pose for every body, step after step
    Py_ssize_t steps


cdef class Engine:
    cdef World world
    cdef vector[Pose] goals
    cdef dict indices
    cdef object lock
    cdef bint is_moving
    cdef double unpoured  # the part of a quantum that rounding has held back, so that tiny pours add up

    def __init__(self, shape, origin, double cell_size, double repose_angle, uint64_t seed):
        self.world.site.site_ni, self.world.site.site_nj = shape
        self.world.origin = vec_of(origin)
        self.world.cell_size = cell_size
        self.world.slopes = slopes_at(repose_angle)
        self.world.chance = seed
        self.indices = {}
        self.lock = RLock()

    def add_body(self, name, const double[:, ::1] vertices, const int64_t[:, ::1] faces, pose):
        cdef Pose start = pose_of(name, pose)
        cdef Body* body
        with self.lock:
            self.require_rest()
            if name in self.indices:
                raise ValueError(f"there is already a body named {name!r}")
            if len(self.indices) == limits.MAX_BODIES:
                raise ValueError(f"a simulator takes at most {limits.MAX_BODIES} bodies")
            self.world.bodies.resize(self.world.bodies.size() + 1)
            body = &self.world.bodies.back()
            body.index = self.indices[name] = len(self.indices)
            set_mesh(body, vertices, faces, self.world.cell_size)
            with nogil:
                admit(&self.world, body, &start)

    def step(self, poses):
        cdef size_t index
        if not isinstance(poses, (dict, Mapping)):
            raise TypeError(f"step takes a mapping of names to poses, not {type(poses).__name__}")
        with self.lock:
            self.require_rest()
            self.goals.resize(self.world.bodies.size())
            for index in range(self.world.bodies.size()):
                self.goals[index] = self.world.bodies[index].pose
            for name, pose in poses.items():
                self.goals[self.index_of(name)] = pose_of(name, pose)
            self.travel(Journey(self.goals.data(), 1))

    def follow(self, dict paths, Py_ssize_t steps):
        cdef double[:, :, ::1] goals
        with self.lock:
            self.require_rest()
            table = np.empty((steps, len(self.indices), 7))
            for name, index in self.indices.items():
                table[:, index] = self.pose(name)
            for name, rows in paths.items():
                table[:, self.index_of(name)] = rows
                check_depth(name, rows[:, 2].min(initial=0))
            if table.size:
                goals = table
                self.travel(Journey(<const Pose*>&goals[0, 0, 0], steps))

    def pour(self, double x, double y, double volume):
        cdef Vec point = times(minus(Vec(x, y, 0), self.world.origin), 1 / self.world.cell_size)
        cdef int64_t amount, poured = 0, parcel
        point.x = min(max(point.x, 0), self.world.site.site_ni - 0.5)
        point.y = min(max(point.y, 0), self.world.site.site_nj - 0.5)
        point.z = INFINITY
        with self.lock:
            self.require_rest()
            self.unpoured += volume / self.quantum_volume()
            amount = round(self.unpoured)
            self.unpoured -= amount
            # In parcels, so that Ctrl-C is heard and a growing pile meets the bodies that hover near it.
            while poured < amount:
                parcel = min(amount - poured, max(FIRST_PARCEL, poured // 4 if self.indices else poured * 7))
                with nogil:
                    pour(&self.world, point, parcel)
                poured += parcel
                PyErr_CheckSignals()

    def heights(self):
        result = np.zeros((self.world.site.site_ni, self.world.site.site_nj))
        cdef double[:, ::1] heights = result
        cdef double quantum = self.world.cell_size / QUANTA
        cdef Pocket* ground
        cdef size_t tile
        cdef int index
        with self.lock:
            for tile in range(self.world.site.tiles.size()):
                for index in range(TILE_AREA):
                    ground = &self.world.site.tiles[tile].ground[index]
                    if ground.owner == GROUND:
                        heights[ground.i, ground.j] = ground.surface * quantum
        return result

    def soil_points(self, name):
        cdef double[:, ::1] points
        cdef Body* body
        cdef Footprint* load
        cdef Frame to_site
        cdef Pocket* pocket
        cdef Vec point
        cdef size_t index, count = 0
        with self.lock:
            body = &self.world.bodies[self.index_of(name)]
            load = load_of(body)
            to_site = motion_between(&load.frame, &body.frame)
            points = result = np.empty((load.pockets.size(), 3))
            for index in range(load.pockets.size()):
                pocket = &load.pockets[index]
                if depth(pocket) > 0:
                    point = transform(&to_site, point_in(pocket, pocket.surface))
                    point = plus(times(point, self.world.cell_size), self.world.origin)
                    points[count, 0], points[count, 1], points[count, 2] = point.x, point.y, point.z
                    count += 1
        return result[:count]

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

    def ledger(self):
        cdef int64_t carried = 0
        cdef size_t index
        with self.lock:
            for index in range(self.world.bodies.size()):
                carried += payload(&self.world.bodies[index])
            amounts = self.world.poured, ground_volume(&self.world), carried, self.world.left
        return [amount * self.quantum_volume() for amount in amounts]

    def poured(self):
        with self.lock:
            return self.world.poured * self.quantum_volume()

    def revision(self):
        with self.lock:
            return self.world.revision

    def check(self):
        with self.lock:
            audit(&self.world)

    cdef double quantum_volume(self) noexcept:
        return self.world.cell_size * self.world.cell_size * self.world.cell_size / QUANTA

    cdef Py_ssize_t index_of(self, name) except -1:
        index = self.indices.get(name)
        if index is None:
            raise KeyError(f"there is no body named {name!r}; the bodies are {list(self.indices)}")
        return index

    cdef int require_rest(self) except -1:
        if self.is_moving:
            raise RuntimeError("a signal handler may read the simulator during a step, but not change it")
        return 0

    cdef int travel(self, Journey journey) except -1:
        """Most steps need no sub-step, and are over sooner than the GIL could be handed on."""
        begin_step(&self.world, journey.goals)
        cdef bint needed = glide(&self.world), arrived = False
        if not needed and self.world.time == 1 and journey.steps == 1:
            return 0
        self.is_moving = True
        try:
            while True:
                with nogil:
                    arrived = travel_a_while(&self.world, &journey, needed)
                if arrived:
                    return 0
                needed = False
                PyErr_CheckSignals()
        finally:
            self.is_moving = False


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
        needed = glide(world)


cdef inline Vec vec_of(values) except *:
    x, y, z = values
    return Vec(x, y, z)


cdef Pose pose_of(name, pose) except *:
    cdef Pose result
    if not isinstance(pose, PublicPose):
        raise TypeError(f"the pose of {name!r} must be a Pose, not {type(pose).__name__}")
    result.position = vec_of(pose.position)
    x, y, z, w = pose.orientation
    result.orientation = Quaternion(x, y, z, w)
    check_depth(name, result.position.z)
    return result


cdef inline int check_depth(name, double z) except -1:
    if z < LOWEST_POSE:
        raise ValueError(f"{name!r} would be {-z:g} m below the ground; the limit is {-LOWEST_POSE:g} m")
    return 0


cdef void set_mesh(
    Body* body, const double[:, ::1] vertices, const int64_t[:, ::1] faces, double cell_size
) noexcept:
    cdef Vec point, low = Vec(INFINITY, INFINITY, INFINITY), high = times(low, -1)
    cdef Face face
    cdef Py_ssize_t index, corner

    for index in range(vertices.shape[0]):
        point = times(Vec(vertices[index, 0], vertices[index, 1], vertices[index, 2]), 1 / cell_size)
        body.vertices.push_back(point)
        low = Vec(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z))
        high = Vec(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z))
    body.box = Box(times(plus(low, high), 0.5), times(minus(high, low), 0.5))
    body.reach = length(plus(absolute(body.box.centre), body.box.half))

    for index in range(faces.shape[0]):
        for corner in range(3):
            face.vertices[corner] = faces[index, corner]
        point = body.vertices[face.vertices[0]]
        face.normal = cross(
            minus(body.vertices[face.vertices[1]], point), minus(body.vertices[face.vertices[2]], point)
        )
        face.normal = times(face.normal, 1 / length(face.normal))
        body.faces.push_back(face)
