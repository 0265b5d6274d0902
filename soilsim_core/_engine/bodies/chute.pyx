"""Slide a load off sloping steel, on which soil slips at a little less than its angle of repose.

Only a load with a clear run to the edge goes. Any other is held by its toe, and just relaxes.
"""

from libc.math cimport sqrt
from libc.stdint cimport int32_t

from ..base.assertions cimport ensure
from ..base.constants cimport LIP, STEEPEST_CHUTE
from ..base.geometry cimport Vec, cross, dot, level_length, minus, plus, rotate, round_down, times
from ..base.relief cimport QUANTA, SKY
from ..data.footprint cimport NO_FACE, Layer, Stack, layers_meet, point_in, soil_on, stack_at
from ..data.patch cimport Pocket, pocket_on
from ..data.scratch cimport Parcel, Slip
from ..data.shape cimport Face
from ..data.world cimport wake_lowered
from ..data.write_back cimport write_load


cdef bint slide_off(World* world, Body* body) noexcept nogil:
    """For the body of a patch in the air. Write its load back, and return whether any has been spilled."""
    cdef Pocket* pocket
    cdef Slip slip
    ensure(world.scratch.patch.airborne == body)
    write_load(&world.scratch.patch, body)
    find_slips(world, body.shape, &body.footprint)
    for slip in world.scratch.slips.data()[:world.scratch.slips.size()]:
        world.scratch.spills.push_back(Parcel(slip.edge, soil_on(slip.layer)))
        pocket = pocket_on(&world.scratch.patch, body, slip.layer)
        pocket.surface = slip.layer.floor
        wake_lowered(world, pocket)
    return not world.scratch.slips.empty()


cdef void find_slips(World* world, Shape* shape, Footprint* footprint) noexcept nogil:
    """Put in `scratch.slips` the layers whose soil would go."""
    cdef Layer* layer
    cdef Vec edge, step = Vec(0, 0, 0)
    cdef int face = NO_FACE
    cdef int32_t lowest = lowest_brink(footprint) - LIP  # soil below this could only run uphill
    cdef size_t index
    world.scratch.slips.clear()
    for index in range(footprint.layers.size()):
        layer = &footprint.layers[index]
        if layer.floor < lowest or soil_on(layer) <= 0 or layer.face == NO_FACE:
            continue
        if layer.face != face:
            face = layer.face
            step = slipping_step(shape, footprint, &shape.faces[face], world.slopes.gentle[0])
        if step.z and runs_to_edge(footprint, layer, step, &edge):
            world.scratch.slips.push_back(Slip(layer, edge))


cdef inline int32_t lowest_brink(Footprint* footprint) noexcept nogil:
    """The lowest floor from which soil might leave the body."""
    cdef int32_t lowest = SKY
    cdef Layer* layer
    cdef size_t index
    for index in range(footprint.layers.size()):
        layer = &footprint.layers[index]
        if layer.is_at_edge or layer.is_overhung:
            lowest = min(lowest, layer.floor)
    return lowest


cdef inline Vec slipping_step(Shape* shape, Footprint* footprint, const Face* face, double slip) noexcept nogil:
    """A cell down the face, falling by `slip` quanta a cell. It is zero if soil does not slip there."""
    cdef double cosine = dot(face.normal, footprint.up)
    if cosine * cosine * (slip * slip + QUANTA * QUANTA) >= QUANTA * QUANTA:  # whatever the skew makes of it
        return Vec(0, 0, 0)
    cdef Vec normal = upward_normal(shape, footprint, face)
    cdef double run = sqrt(normal.x * normal.x + normal.y * normal.y)
    if not slip * normal.z < run * QUANTA < STEEPEST_CHUTE * normal.z * QUANTA:
        return Vec(0, 0, 0)
    return times(Vec(normal.x, normal.y, -run * slip / QUANTA), 1 / level_length(normal))


cdef inline bint runs_to_edge(Footprint* footprint, const Layer* layer, Vec step, Vec* point) noexcept nogil:
    """Is there a straight way down, no flatter than `step`? It ends at `point`."""
    cdef Stack stack
    point[0] = point_in(layer, layer.floor + LIP)
    while True:
        point[0] = plus(point[0], step)
        stack = stack_at(footprint, round_down(point.x), round_down(point.y))
        if stack.first == stack.end or stack.first.bottom > layer.top:
            return True
        while stack.first != stack.end and not layers_meet(layer, stack.first):
            stack.first += 1
        if stack.first == stack.end or stack.first.floor > point.z * QUANTA:
            return False
        layer = stack.first


cdef inline Vec upward_normal(Shape* shape, Footprint* footprint, const Face* face) noexcept nogil:
    """On the footprint's lattice, which may be skew."""
    cdef Vec start = shape.vertices[face.vertices[0]]
    cdef Vec normal = cross(
        rotate(&footprint.frame, minus(shape.vertices[face.vertices[1]], start)),
        rotate(&footprint.frame, minus(shape.vertices[face.vertices[2]], start)),
    )
    return normal if normal.z > 0 else times(normal, -1)
