"""Join strips that cut side by side into a front, and read the soil beside it, where side wedges fail."""

from libc.math cimport INFINITY, fabs, sqrt

from ..base.geometry cimport Vec, dot, plus, rotate, round_down, times
from ..base.relief cimport QUANTA
from ..data.contacts cimport STRIPS_A_SIDE, Strip
from ..data.footprint cimport Stack, stack_at
from .constants cimport BEYOND_HEAP, CRITICAL_DEPTH, NARROWEST_GAP, PROBE_REACH, SAME_FRONT, SET_BACK
from .jamming cimport jam_behind
from .probe cimport Probe, as_placed, probe_soil
from .straining cimport edge_height


cdef Front front_at(World* world, Body* body, int index) noexcept nogil:
    """The one that a strip belongs to."""
    cdef Strip* side = &body.contacts.strips[index - index % STRIPS_A_SIDE]
    cdef Strip* first = &body.contacts.strips[index]
    cdef Strip* last = first
    cdef Front front
    front.gaps[0] = spread(body, &first, side - 1, -1)
    front.gaps[1] = spread(body, &last, side + STRIPS_A_SIDE, 1)
    front.end, front.width = last + 1 - body.contacts.strips.data(), 0
    for index in range(last + 1 - first):
        front.width += first[index].width
    front.excess = (excess_at(body, first, -1) + excess_at(body, last, 1)) / 2

    cdef Probe left = soil_beside(world, body, first, -1), right = soil_beside(world, body, last, 1)
    front.flank = sqrt((left.surface * left.surface + right.surface * right.surface) / 2)
    front.in_bank = (left.bank + right.bank) / (left.surface + right.surface) if front.flank else 0
    # A quarter of the way in is clear of side plates and of most brackets.
    index = (last + 1 - first) // 4
    front.jam = jam_at(world, body, first + index, front.flank)
    if front.jam < 1:
        front.jam = max(front.jam, jam_at(world, body, last - index, front.flank))
    front.flank = min(front.flank, CRITICAL_DEPTH * front.width)
    return front


cdef inline double jam_at(World* world, Body* body, const Strip* strip, double flank) noexcept nogil:
    """The heap ahead is no part of the cut's depth. The bank under it tells that, or else the soil beside."""
    cdef Vec ahead = plus(as_placed(body, strip.edge), times(strip.cut.wall, SET_BACK))
    return jam_behind(body, strip, min(max(probe_soil(world, body, ahead).bank, flank), strip.depth))


cdef inline double spread(Body* body, Strip** end, const Strip* beyond, int way) noexcept nogil:
    """Move `end` on to the front's last strip, and return the gap from there to the next that is as deep."""
    cdef Strip* strip = end[0] + way
    cdef double rise, gap
    while strip != beyond:
        rise = fabs(edge_height(body, strip) - edge_height(body, end[0]))
        if strip.depth > 0 and rise < (1 - SAME_FRONT) * max(strip.depth, end[0].depth):
            gap = strip.low - end[0].high if way > 0 else end[0].low - strip.high
            if gap > NARROWEST_GAP or strip != end[0] + way:
                return max(gap, 0)
            end[0] = strip
        strip += way
    return INFINITY


cdef inline Vec end_of(Body* body, const Strip* strip, Vec across, int way) noexcept nogil:
    cdef double end = strip.high if way > 0 else -strip.low
    cdef double edge = dot(rotate(&body.frame, strip.edge), across)
    return plus(as_placed(body, strip.edge), times(across, end - edge))


cdef inline double excess_at(Body* body, const Strip* strip, int way) noexcept nogil:
    """From the end of the steel to the middle of its outermost column, if it stands there as a wall."""
    cdef Vec across = Vec(-strip.cut.wall.y * way, strip.cut.wall.x * way, 0)
    cdef Vec end = end_of(body, strip, across, way)
    cdef double excess = -INFINITY
    cdef Stack stack
    cdef int i, j
    for i in range(round_down(end.x) - 1, round_down(end.x) + 2):
        for j in range(round_down(end.y) - 1, round_down(end.y) + 2):
            stack = stack_at(&body.footprint, i, j)
            if stack.first != stack.end and stack.first.top > strip.level * QUANTA:
                excess = max(excess, (i + 0.5 - end.x) * across.x + (j + 0.5 - end.y) * across.y)
    return min(excess, 1) if excess > -1 else 0


cdef inline Probe soil_beside(World* world, Body* body, const Strip* end, int way) noexcept nogil:
    """The depth of the soil and of its bank, less the tool's own heap. Neither is negative."""
    cdef Vec outwards = end.cut.wall, across = Vec(-outwards.y * way, outwards.x * way, 0)
    cdef Vec point = plus(times(outwards, SET_BACK), times(across, PROBE_REACH))
    point = plus(point, end_of(body, end, across, way))
    cdef Probe near = probe_soil(world, body, point)
    cdef double far = probe_soil(world, body, plus(point, times(across, BEYOND_HEAP * end.depth))).surface
    cdef double depth = max(min(near.surface, max(near.bank, far), end.depth), 0)
    return Probe(depth, min(max(near.bank, 0), depth), near.owner)
