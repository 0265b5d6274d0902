"""Let an edge come up to a face unresisted, and then enter it against less than the force of a whole wedge.

A wedge fails only once enough steel bears on it. Until then, the soil only has to part for the steel.
"""

from libc.math cimport INFINITY, copysign, fabs, floor

from ..base.constants cimport STRIDE
from ..base.geometry cimport Vec, plus, times, transform
from ..base.relief cimport QUANTA
from .constants cimport HARD_FACE, LEAST_FACE, LEAST_PARTING, MOST_LEAD, SET_BACK
from .probe cimport probe_soil
from .rake cimport face_chord


cdef bint has_met_soil(
    World* world, Body* body, Strip* strip, const Strength* bank, const Ahead* ahead, double front
) noexcept nogil:
    """Is the soil that was read a little way ahead to count? A gap to it is noted."""
    cdef double depth = ahead.at_start.surface, at_steel = ahead.at_clear.surface, gap
    # A body that has soil on it as it meets more is that far in already, so backing off saves nothing.
    cdef double loaded = body.weighed / (QUANTA * front * depth * (1 + world.material.swell)) if front else 0
    if strip.faced < 0:
        strip.faced, strip.entered = max(at_steel, 0), max(strip.entered, loaded)
    if depth < 2 * strip.faced + LEAST_FACE:
        strip.faced = depth
        return True

    strip.entered = loaded
    gap = max(gap_to_face(world, body, strip, (strip.faced + depth) / 2) - lead(world, body, strip, bank), 0)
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


cdef inline double lead(World* world, Body* body, const Strip* strip, const Strength* bank) noexcept nogil:
    """The further into its column the edge is placed, the later it takes the next one."""
    cdef Vec edge = transform(&body.footprint.frame, strip.edge), way = strip.cut.wall
    cdef double inside = max(1 - min(to_border(edge.x, way.x), to_border(edge.y, way.y)), 0)
    cdef double hardness = min(bank.cohesion / (HARD_FACE * world.cell_size * world.cell_size), 1)
    cdef double cells = min(world.material.give + 1 - STRIDE - inside, MOST_LEAD * world.material.give)
    return max(cells, 0) + hardness * hardness * (1 + fabs(way.x * way.y))


cdef inline double to_border(double position, double way) noexcept nogil:
    return fabs((floor(position) + 0.5 + copysign(0.5, way) - position) / way) if way else INFINITY


cdef double entering_share(
    World* world, Body* body, const Strip* strip, const Strength* soil, double wedge
) noexcept nogil:
    """Of the force of a wedge a cell wide."""
    cdef double inside = max(strip.entered, 0.5)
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
