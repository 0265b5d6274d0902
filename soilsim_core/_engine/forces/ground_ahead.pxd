# Find where a strip's wedge starts, and read the soil there as if the steel took up no more room than it has.

from ..base.geometry cimport Vec, centred_in_cell, dot, minus, plus, times
from ..base.relief cimport ABYSS, QUANTA
from ..data.body cimport Body
from ..data.contacts cimport Front, Soil, Strip
from ..data.world cimport World, active_bodies
from .constants cimport DIAGONAL_SET_BACK, EDGE_FOLLOWING, PROBE_REACH, SET_BACK
from .probe cimport Probe, ceiling_of, probe_soil, soil_at


cdef struct Ahead:
    Vec clear  # the middle of the first column in which no steel keeps the soil from rising
    Vec start  # of the wedge
    Probe at_clear, at_start


cdef inline Ahead ground_ahead(
    World* world, Body* body, const Strip* strip, const Front* front, Vec edge
) noexcept nogil:
    cdef Vec outwards = strip.cut.wall
    cdef Ahead ahead
    ahead.clear = clear_of_steel(world, body, strip, edge)
    cdef double cells = set_back(outwards, front, dot(minus(ahead.clear, edge), outwards))
    ahead.start = plus(ahead.clear, times(outwards, cells))
    ahead.at_clear = probe_soil(world, body, ahead.clear)
    ahead.at_start = probe_soil(world, body, ahead.start)

    # A heap falls away by a good part of a cell within one, so its slope tells the height between two.
    cdef double run = max(dot(minus(centred_in_cell(ahead.start), ahead.clear), outwards), 0.5)
    cdef double fall = max(ahead.at_clear.surface - ahead.at_start.surface, 0) / run
    cdef double between = ahead.at_start.surface + min(fall, world.slopes.repose / QUANTA) * (run - cells)
    if is_walled_off(world, &ahead.at_clear, &ahead.at_start, run):
        ahead.at_start = ahead.at_clear
    else:
        ahead.at_start.surface = max(between, ahead.at_start.bank)
    return ahead


cdef inline Vec clear_of_steel(World* world, Body* body, const Strip* strip, Vec edge) noexcept nogil:
    cdef Vec step = times(strip.cut.wall, 0.5)
    cdef Soil soil
    for _ in range(2 * <int>body.shape.length + 3):
        edge = plus(edge, step)
        soil = soil_at(world, body, edge)
        if ceiling_of(world, &soil) > max(soil.surface, (edge.z + strip.depth) * QUANTA):
            break
    return centred_in_cell(edge)


cdef inline double set_back(Vec outwards, const Front* front, double to_clear) noexcept nogil:
    """From the clear column. The more columns the steel fills, the higher the heap that leans on them."""
    cdef double diagonal = 4 * outwards.x * outwards.x * outwards.y * outwards.y
    cdef double overhang = max(to_clear - PROBE_REACH, 0)
    cdef double cells = SET_BACK - 1 + front.excess - overhang - EDGE_FOLLOWING * (to_clear - overhang - 1)
    return max(cells, 0) + diagonal * diagonal * DIAGONAL_SET_BACK * (1 + overhang)


cdef inline bint is_walled_off(World* world, const Probe* near, const Probe* far, double run) noexcept nogil:
    """By a hole, the site's edge, or another body, which shows by loose soil that stands too steep."""
    if far.surface < ABYSS // (2 * QUANTA):
        return True
    if active_bodies(world).count == 1:
        return False
    return near.surface - max(far.surface, near.bank) > (run + 2) * world.slopes.steepest[0] / QUANTA
