"""Slide a load off sloping steel, on which soil slips at a little less than its angle of repose.

Only a load with a clear run to the edge goes. Any other is held by its toe, and just relaxes.
"""

from libc.math cimport sqrt

from ..base.assertions cimport ensure
from ..base.constants cimport LIP, STEEPEST_CHUTE
from ..base.geometry cimport Vec, cross, level_length, minus, plus, rotate, round_down, times
from ..base.relief cimport QUANTA
from ..data.body cimport Face, Stack, point_in, stack_at
from ..data.lattice cimport Pocket, depth, gaps_meet
from ..data.world cimport Parcel, wake_lowered


cdef bint slide_off(World* world, Body* body) noexcept nogil:
    """For a body in the air. Return whether any soil has gone to `scratch.spills`."""
    cdef bint has_slid = False
    cdef Pocket* pocket
    cdef Vec edge
    cdef size_t index
    ensure(not body.grounded)
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        if depth(pocket) > 0 and runs_to_edge(body, pocket, world.slopes.gentle[0], &edge):
            world.scratch.spills.push_back(Parcel(edge, depth(pocket)))
            pocket.surface, has_slid = pocket.floor, True
            wake_lowered(world, pocket)
    return has_slid


cdef inline bint runs_to_edge(Body* body, const Pocket* pocket, double slip, Vec* point) noexcept nogil:
    """Is there a straight way down, no flatter than `slip` quanta a cell? It ends at `point`."""
    cdef Vec normal = upward_normal(body, &body.faces[pocket.face]), step
    cdef double run = sqrt(normal.x * normal.x + normal.y * normal.y)
    cdef Stack stack
    if not slip * normal.z < run * QUANTA < STEEPEST_CHUTE * normal.z * QUANTA:
        return False
    step = times(Vec(normal.x, normal.y, -run * slip / QUANTA), 1 / level_length(normal))
    point[0] = point_in(pocket, pocket.floor + LIP)
    while True:
        point[0] = plus(point[0], step)
        stack = stack_at(&body.footprint, round_down(point.x), round_down(point.y))
        if stack.first == stack.end or stack.first.bottom > pocket.top:
            return True
        while stack.first != stack.end and not gaps_meet(pocket, stack.first):
            stack.first += 1
        if stack.first == stack.end or stack.first.floor > point.z * QUANTA:
            return False
        pocket = stack.first


cdef inline Vec upward_normal(Body* body, const Face* face) noexcept nogil:
    """On the footprint's lattice, which may be skew."""
    cdef Vec start = body.vertices[face.vertices[0]]
    cdef Vec normal = cross(
        rotate(&body.footprint.frame, minus(body.vertices[face.vertices[1]], start)),
        rotate(&body.footprint.frame, minus(body.vertices[face.vertices[2]], start)),
    )
    return normal if normal.z > 0 else times(normal, -1)
