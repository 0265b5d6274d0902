"""Slide a load off sloping steel, on which soil slips at a little less than its angle of repose.

Only a load with a clear run to the edge goes. Any other is held by its toe, and just relaxes.
"""

from libc.math cimport sqrt

from ..base.assertions cimport ensure
from ..base.constants cimport LIP, STEEPEST_CHUTE
from ..base.geometry cimport Vec, cross, level_length, minus, plus, rotate, round_down, times
from ..base.relief cimport QUANTA
from ..data.footprint cimport Layer, Stack, layers_meet, point_in, soil_on, stack_at
from ..data.patch cimport Pocket, pocket_on
from ..data.scratch cimport Parcel
from ..data.shape cimport Face
from ..data.world cimport wake_lowered
from ..data.write_back cimport write_load


cdef bint slide_off(World* world, Body* body) noexcept nogil:
    """For the body of a patch in the air. Write its load back, and return whether any has been spilled."""
    cdef bint has_slid = False
    cdef Layer* layer
    cdef Pocket* pocket
    cdef Vec edge, step
    cdef int face = -1
    cdef size_t index
    ensure(world.scratch.patch.airborne == body)
    write_load(&world.scratch.patch, body)
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        if soil_on(layer) <= 0:
            continue
        if layer.face != face:
            face = layer.face
            step = slipping_step(body, &body.shape.faces[face], world.slopes.gentle[0])
        if step.z and runs_to_edge(body, layer, step, &edge):
            world.scratch.spills.push_back(Parcel(edge, soil_on(layer)))
            pocket = pocket_on(&world.scratch.patch, body, layer)
            pocket.surface, has_slid = layer.floor, True
            wake_lowered(world, pocket)
    return has_slid


cdef Vec slipping_step(Body* body, const Face* face, double slip) noexcept nogil:
    """A cell down the face, falling by `slip` quanta a cell. It is zero if soil does not slip there."""
    cdef Vec normal = upward_normal(body, face)
    cdef double run = sqrt(normal.x * normal.x + normal.y * normal.y)
    if not slip * normal.z < run * QUANTA < STEEPEST_CHUTE * normal.z * QUANTA:
        return Vec(0, 0, 0)
    return times(Vec(normal.x, normal.y, -run * slip / QUANTA), 1 / level_length(normal))


cdef inline bint runs_to_edge(Body* body, const Layer* layer, Vec step, Vec* point) noexcept nogil:
    """Is there a straight way down, no flatter than `step`? It ends at `point`."""
    cdef Stack stack
    point[0] = point_in(layer, layer.floor + LIP)
    while True:
        point[0] = plus(point[0], step)
        stack = stack_at(&body.footprint, round_down(point.x), round_down(point.y))
        if stack.first == stack.end or stack.first.bottom > layer.top:
            return True
        while stack.first != stack.end and not layers_meet(layer, stack.first):
            stack.first += 1
        if stack.first == stack.end or stack.first.floor > point.z * QUANTA:
            return False
        layer = stack.first


cdef inline Vec upward_normal(Body* body, const Face* face) noexcept nogil:
    """On the footprint's lattice, which may be skew."""
    cdef Vec start = body.shape.vertices[face.vertices[0]]
    cdef Vec normal = cross(
        rotate(&body.footprint.frame, minus(body.shape.vertices[face.vertices[1]], start)),
        rotate(&body.footprint.frame, minus(body.shape.vertices[face.vertices[2]], start)),
    )
    return normal if normal.z > 0 else times(normal, -1)
