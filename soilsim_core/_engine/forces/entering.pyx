"""Let an edge come up to a face unresisted, and then enter it against less than the force of a whole wedge.

A wedge fails only once enough steel bears on it. Until then, the soil only has to part for the steel.
"""

from libc.math cimport INFINITY, copysign, fabs, floor

from ..base.geometry cimport Vec, plus, times, transform
from ..base.relief cimport QUANTA
from .constants cimport LEAST_FACE, LEAST_PARTING, SET_BACK
from .probe cimport probe_soil
from .rake cimport face_chord


cdef bint has_met_soil(World* world, Body* body, Strip* strip, double at_steel, double depth) noexcept nogil:
    """Is the soil of this depth, which was read a little way ahead, to count? A gap to it is noted."""
    cdef double gap
    if strip.faced < 0:
        strip.faced = max(at_steel, 0)
    if depth < 2 * strip.faced + LEAST_FACE:
        strip.faced = depth
        return True

    gap = gap_to_face(world, body, strip, (strip.faced + depth) / 2)
    if at_steel > (strip.faced + depth) / 2:  # the next sub-step cuts into it
        strip.faced = depth
    if strip.cut.squeeze > 0:
        return gap == 0
    strip.cut.squeeze = -gap
    return True


cdef inline double gap_to_face(World* world, Body* body, const Strip* strip, double depth) noexcept nogil:
    """From where the edge truly is, column by column, to the first whose soil is that deep."""
    cdef Vec start = transform(&body.strained_frame, strip.edge), way = strip.cut.wall, point = start
    cdef double gap = 0
    while gap < SET_BACK + 1 and probe_soil(world, body, point).surface < depth:
        gap += min(to_border(point.x, way.x), to_border(point.y, way.y)) + 1e-6
        point = plus(start, times(way, gap))
    return gap


cdef inline double to_border(double position, double way) noexcept nogil:
    return fabs((floor(position) + 0.5 + copysign(0.5, way) - position) / way) if way else INFINITY


cdef double entering_share(
    World* world, Body* body, const Strip* strip, const Strength* soil, double front, double wedge
) noexcept nogil:
    """Of the force of a wedge a cell wide. The soil that is on the body tells how far the edge is in."""
    cdef double inside = max(body.weighed / (QUANTA * front * strip.depth * (1 + world.material.swell)), 0.5)
    cdef double friction = 2 * world.material.friction * soil.weight * strip.depth * inside
    cdef double thickness = world.material.thinnest + LEAST_PARTING * inside
    if friction + parting(soil, thickness, inside, strip.depth) >= wedge:
        return 1
    cdef Vec chord = face_chord(body, strip.edge, strip.cut.wall, min(max(inside, 2), strip.depth))
    if not chord.x:
        return 1
    thickness = max(thickness, world.material.thinnest - inside * chord.z / chord.x)
    return min((friction + parting(soil, thickness, inside, strip.depth)) / wedge, 1)


cdef inline double parting(const Strength* soil, double rise, double inside, double depth) noexcept nogil:
    """The bearing on steel that rises so far. It is least near the face, and endless at the surface."""
    cdef double head = min(max(inside, rise), depth)
    cdef double bearing = rise * (soil.cohesion * soil.n_cohesion + soil.weight * head * soil.n_surcharge)
    return bearing * depth / (depth - rise) if rise < depth else INFINITY
