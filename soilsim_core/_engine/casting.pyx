"""Let Python cast rays at a world: its ground, its bodies and their loads, and any other meshes."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int8_t, int32_t, int64_t

from .base.containers cimport guarded, vector
from .base.geometry cimport (
    Box, Frame, Pose, Vec, box_around, dot, length, minus, motion_between, plus, rotate, times, transform,
    unturn,
)
from .bodies.path cimport frame_of
from .data.body cimport Body, load_of
from .data.footprint cimport Footprint
from .data.world cimport World
from .engine cimport Engine, pose_from
from .sensing.box_tree cimport BoxTree, Item, Node, Walk, build_tree, next_leaf, start_walk
from .sensing.ground_rays cimport meet_ground
from .sensing.load_rays cimport load_bounds, meet_load
from .sensing.ray cimport Bounds, Ray, Span, bounds_around, ray_of
from .sensing.roofs cimport Roofs
from .sensing.solid_rays cimport Triangle, Triangles, meet_solid

import numpy as np

from .. import limits

cdef double MAX_COORDINATE = limits.MAX_COORDINATE

cdef enum Kind:  # as `Surface` in rays.py
    NOTHING
    GROUND
    LOAD
    BODY
    PROP


cdef struct Target:
    Kind kind
    int owner  # the index of its name
    Frame inward  # from the site's lattice to its own frame
    Bounds bounds  # in that
    Triangles* solid
    Footprint* load


cdef struct Scene:
    World* world
    vector[Target] targets
    BoxTree tree


cdef class Solid:
    """A mesh that is ready for rays."""
    cdef Triangles triangles

    def __init__(self, const double[:, ::1] vertices, const int64_t[:, ::1] faces):
        cdef const Vec* points = <const Vec*>&vertices[0, 0]
        cdef BoxTree* tree = &self.triangles.tree
        cdef Vec a, b, c
        cdef Py_ssize_t index, face
        tree.items.reserve(faces.shape[0])
        self.triangles.each.reserve(faces.shape[0])
        for face in range(faces.shape[0]):
            a, b, c = points[faces[face, 0]], points[faces[face, 1]], points[faces[face, 2]]
            tree.items.push_back(
                Item(bounds_around(bounds_around(Bounds(a, a), Bounds(b, b)), Bounds(c, c)), face, 0)
            )
        guarded(build_tree, tree, 4)
        for index in range(faces.shape[0]):
            face = tree.items[index].index
            a, b, c = points[faces[face, 0]], points[faces[face, 1]], points[faces[face, 2]]
            self.triangles.each.push_back(Triangle(a, minus(b, a), minus(c, a)))


def cast(
    Engine engine, const double[:, :] origins, const double[:, :] directions, double min_range,
    double max_range, list bodies, list props, bint is_detailed,
):
    """Return the distances, and the kinds, owners and normals of the hits, which are empty unless detailed.

    `bodies` has a `Solid` or None for each. `props` has a `Solid`, a `Pose` and an owner for each, which is a
    body's index if the prop stands for that body. The caller holds the engine's lock.
    """
    cdef Py_ssize_t count = directions.shape[0], detailed = count * is_detailed, index
    results = (
        np.empty(count), np.empty(detailed, np.int8), np.empty(detailed, np.int32), np.empty((detailed, 3))
    )
    cdef double[::1] distances = results[0]
    cdef int8_t[::1] kinds = results[1]
    cdef int32_t[::1] owners = results[2]
    cdef double[:, ::1] normals = results[3]
    cdef Scene scene
    cdef Target met
    cdef Vec origin, way, normal
    cdef Span span
    cdef bint is_sound = True
    scene.world = engine.usable()
    gather_targets(&scene, bodies, props)
    if engine.roofs is None:
        engine.roofs = Roofs(engine.world.ground.relief.ni, engine.world.ground.relief.nj)
    cdef Roofs roofs = engine.roofs

    with nogil:
        roofs.catch_up(&scene.world.ground)
        for index in range(count):
            origin = Vec(origins[index, 0], origins[index, 1], origins[index, 2])
            way = Vec(directions[index, 0], directions[index, 1], directions[index, 2])
            is_sound = is_in_range(origin) and is_in_range(way) and length(way) > 1e-100
            if not is_sound:
                break
            span = Span(min_range, max_range)
            trace(&scene, roofs, origin, way, &span, &met, &normal)
            distances[index] = span.end if met.kind else INFINITY
            if is_detailed:
                kinds[index], owners[index] = met.kind, met.owner
                if met.kind:
                    normal = times(normal, (-1 if dot(normal, way) > 0 else 1) / length(normal))
                (<Vec*>&normals[index, 0])[0] = normal
    if not is_sound:
        raise ValueError(
            f"ray {index} needs an origin within {MAX_COORDINATE:g} m, and a direction that is not zero: "
            f"it has {(origin.x, origin.y, origin.z)} and {(way.x, way.y, way.z)}"
        )
    return results


cdef inline bint is_in_range(Vec a) noexcept nogil:
    return fabs(a.x) <= MAX_COORDINATE and fabs(a.y) <= MAX_COORDINATE and fabs(a.z) <= MAX_COORDINATE


cdef int gather_targets(Scene* scene, list bodies, list props) except -1:
    cdef Py_ssize_t owner, count = scene.world.bodies.size()
    cdef Body* body
    cdef Footprint* load
    cdef Frame frame
    cdef Pose pose
    scene.targets.reserve(2 * count + len(props))
    scene.tree.items.reserve(2 * count + len(props))
    for owner in range(count):
        body = &scene.world.bodies[owner]
        load = load_of(body)
        add_target(scene, Target(LOAD, owner, frame, load_bounds(load), NULL, load), &body.frame, &load.frame)
        if bodies[owner] is not None:
            add_solid(scene, BODY, owner, bodies[owner], &body.pose)
    for solid, place, owner in props:
        pose = pose_from(place)
        add_solid(scene, BODY if owner < count else PROP, owner, solid, &pose)
    guarded(build_tree, &scene.tree, 1)
    return 0


cdef void add_solid(Scene* scene, Kind kind, int owner, Solid solid, const Pose* pose) noexcept:
    cdef Frame frame = frame_of(scene.world, pose)
    cdef double size = scene.world.cell_size
    cdef Frame in_metres = Frame(Vec(size, 0, 0), Vec(0, size, 0), Vec(0, 0, size), Vec(0, 0, 0))
    cdef Bounds bounds = solid.triangles.tree.nodes[0].bounds
    add_target(scene, Target(kind, owner, frame, bounds, &solid.triangles, NULL), &frame, &in_metres)


cdef void add_target(Scene* scene, Target target, const Frame* on_site, const Frame* own) noexcept:
    """The last two are one frame, as it lies on the site's lattice and among the target's own coordinates."""
    if target.bounds.low.x > target.bounds.high.x:
        return
    cdef Frame outward = motion_between(own, on_site)
    cdef Vec low = target.bounds.low, high = target.bounds.high
    cdef Box box = Box(times(plus(low, high), 0.5), times(minus(high, low), 0.5))
    box, target.inward = box_around(&outward, &box), motion_between(on_site, own)
    scene.tree.items.push_back(
        Item(Bounds(minus(box.centre, box.half), plus(box.centre, box.half)), scene.targets.size(), 0)
    )
    scene.targets.push_back(target)


cdef inline void trace(
    Scene* scene, Roofs roofs, Vec origin, Vec way, Span* span, Target* met, Vec* normal
) noexcept nogil:
    """End the span at the first hit, and fill in the kind and the owner of `met`."""
    cdef double scale = 1 / scene.world.cell_size
    cdef Ray ray = ray_of(times(minus(origin, scene.world.origin), scale), times(way, scale / length(way)))
    cdef Ray own
    cdef const Node* leaf
    cdef Target* target
    cdef Walk walk
    normal[0], met.owner = Vec(0, 0, 0), -1
    met.kind = GROUND if meet_ground(&scene.world.ground, roofs, &ray, span, normal) else NOTHING
    start_walk(&scene.tree, &walk)
    leaf = next_leaf(&scene.tree, &walk, &ray, span[0])
    while leaf != NULL:
        target = &scene.targets[scene.tree.items[leaf.first].index]
        own = ray_of(transform(&target.inward, ray.origin), rotate(&target.inward, ray.direction))
        if (
            meet_load(target.load, &target.bounds, &own, span, normal) if target.kind == LOAD
            else meet_solid(target.solid, &own, span, normal)
        ):
            met.kind, met.owner = target.kind, target.owner
            normal[0] = unturn(&target.inward, normal[0])
        leaf = next_leaf(&scene.tree, &walk, &ray, span[0])
