"""Tell how nearly a bucket is jammed: once it takes no more, its load is an upright face that pushes soil.

Soil slides up a flat plate and rolls over a blade, so only a long hollow behind the edge can jam.
"""

from libc.stdint cimport int64_t

from ..base.geometry cimport Vec, minus, round_down, times, transform
from ..base.relief cimport ABYSS, QUANTA, SKY
from ..data.footprint cimport Stack, stack_at
from .constants cimport DEEP, FILLING, FLAT_PLATE, HOLLOW, LEAST_FILL, MOST_FILL, SHALLOW


cdef double jam_behind(Body* body, const Strip* strip, double cut) noexcept nogil:
    """From 0 to 1, by the section through the body from the strip's edge backwards. `cut` is a depth."""
    cdef Vec start = transform(&body.footprint.frame, strip.edge)
    cdef int64_t lowest = SKY, highest = ABYSS, room = 0, load = 0
    cdef Stack stack = stack_behind(body, start, strip, 1)
    cdef int run = 0, back
    # No soil comes in through a wall.
    if not body.weighed or stack.first == stack.end or stack.first.top > (start.z + strip.depth) * QUANTA:
        return 0
    while stack.first != stack.end:
        lowest, highest = min(lowest, stack.first.floor), max(highest, (stack.end - 1).top)
        run += 1
        stack = stack_behind(body, start, strip, run + 1)
    cdef double height = highest - lowest + QUANTA, depth = ramp(run * QUANTA / height, SHALLOW, DEEP)
    for back in range(run if depth else 0):
        stack = stack_behind(body, start, strip, back + 1)
        room += min(stack.first.ceiling, highest) - stack.first.floor
        load += min(stack.first.surface, highest) - stack.first.floor
    if room <= 0:
        return 0
    cdef double most_load = room * min(LEAST_FILL + cut * QUANTA / height, MOST_FILL)
    return depth * ramp(room / (run * height), FLAT_PLATE, HOLLOW) * ramp(load / most_load, FILLING, 1)


cdef inline Stack stack_behind(Body* body, Vec start, const Strip* strip, int cells) noexcept nogil:
    cdef Vec point = minus(start, times(strip.cut.wall, cells))
    return stack_at(&body.footprint, round_down(point.x), round_down(point.y))


cdef inline double ramp(double value, double start, double end) noexcept nogil:
    return min(max((value - start) / (end - start), 0), 1)
