"""Tell how nearly a bucket is jammed: once it takes no more, its load is an upright face that pushes soil.

Soil slides up a flat plate and rolls over a blade, so only a deep hollow behind the edge can jam.
"""

from ..base.geometry cimport Vec, minus, round_down, times, transform
from ..base.relief cimport QUANTA
from ..data.footprint cimport Stack, stack_at
from .constants cimport DEEP_HOLLOW, FILLING, LEAST_FILL, MOST_FILL, SHALLOW_HOLLOW


cdef double jam_behind(Body* body, const Strip* strip, double cut) noexcept nogil:
    """From 0 to 1, by the section through the body from the strip's edge backwards. `cut` is a depth."""
    cdef Vec edge = transform(&body.footprint.frame, strip.edge)
    cdef Stack stack = stack_behind(body, edge, strip, 1)
    cdef double rise = 0, floor, mouth, room = 0, load = 0, hollow = 0
    cdef int run = 0, to_lip = 1, back
    # No soil comes in through a wall.
    if not body.weighed or stack.first == stack.end or over(edge, stack.first.top) > strip.depth:
        return 0
    while stack.first != stack.end:
        run += 1
        if over(edge, (stack.end - 1).top) > rise:
            rise, to_lip = over(edge, (stack.end - 1).top), run
        stack = stack_behind(body, edge, strip, run + 1)

    # The mouth is the line from the edge to the highest steel, and the hollow is the room behind that.
    for back in range(1, run + 1):
        stack = stack_behind(body, edge, strip, back)
        floor, mouth = over(edge, stack.first.floor), rise * min(back, to_lip) / to_lip
        hollow += max(min(over(edge, stack.first.ceiling), mouth) - floor, 0)
        room += min(over(edge, stack.first.ceiling), rise) - floor
        load += min(over(edge, stack.first.surface), rise) - floor
    hollow = ramp(hollow / (rise * rise + to_lip * to_lip), SHALLOW_HOLLOW, DEEP_HOLLOW)
    if not hollow:
        return 0
    return hollow * ramp(load / (room * min(LEAST_FILL + cut / (rise + 1), MOST_FILL)), FILLING, 1)


cdef inline Stack stack_behind(Body* body, Vec edge, const Strip* strip, int cells) noexcept nogil:
    cdef Vec point = minus(edge, times(strip.cut.wall, cells))
    return stack_at(&body.footprint, round_down(point.x), round_down(point.y))


cdef inline double over(Vec edge, double level) noexcept nogil:
    """In cells."""
    return level / QUANTA - edge.z


cdef inline double ramp(double value, double start, double end) noexcept nogil:
    return min(max((value - start) / (end - start), 0), 1)
