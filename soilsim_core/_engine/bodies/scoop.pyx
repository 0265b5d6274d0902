"""Slide freshly cut soil up the body's floor.

When an edge moves in under soil, the slice above it is on the body already. It slides back against the
motion, as far as the cut can push it, and the rest is displaced ahead. Left at the edge, it would choke
a bucket that is little more than half full.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport PUSHED_SLOPE
from ..base.geometry cimport Vec, length, level_length, minus, round_down, times, transform
from ..data.body cimport Stack, point_in, stack_at
from ..data.lattice cimport Pocket, gaps_meet, room, was_under_steel
from ..data.random cimport draw_fraction
from ..data.world cimport give
from ..soil.bank cimport cut_down


cdef void scoop(World* world, Body* body, const Frame* undo) noexcept nogil:
    """`undo` takes a point of the body back to where it was before this sub-step."""
    cdef Pocket* edge
    cdef Pocket* cut
    cdef Vec point, backwards, step
    cdef int64_t level, amount
    cdef size_t index

    for index in range(body.footprint.pockets.size()):
        edge = &body.footprint.pockets[index]
        ensure(edge.below != NULL)  # the body is linked
        cut = edge.below
        # Soil that the steel has pressed into from above is not on top of it.
        if cut.surface <= edge.top or was_under_steel(cut) or cut.owner == edge.owner:
            continue
        point = point_in(edge, edge.top)
        backwards = minus(transform(undo, point), point)
        if level_length(backwards) < 1e-3:
            continue
        step = times(backwards, 1 / level_length(backwards))
        level = cut.surface
        amount = cut_down(world, cut, edge.top)
        cut.surface += slide_in(world, body, edge, step, level, amount)


cdef int64_t slide_in(
    World* world, Body* body, Pocket* edge, Vec step, int64_t level, int64_t amount
) noexcept nogil:
    """Fill the pockets behind the edge from `level`, nearest first. Return the soil that found no room."""
    cdef int64_t part
    cdef int64_t climb = <int64_t>(PUSHED_SLOPE * world.slopes.repose * length(Vec(step.x, step.y, 0)))
    cdef Pocket* pocket = edge
    cdef double dither = draw_fraction(&world.random_state)
    cdef int distance = 0, i, j

    while pocket != NULL and amount > 0:
        part = min(amount, level - pocket.surface, room(pocket))
        if part > 0:
            give(world, pocket, part)
            amount -= part
        distance += 1
        level += climb
        i = edge.i + round_down(dither + distance * step.x)
        j = edge.j + round_down(dither + distance * step.y)
        pocket = next_pocket(stack_at(&body.footprint, i, j), pocket, level)
    return amount


cdef inline Pocket* next_pocket(Stack stack, const Pocket* previous, int64_t level) noexcept nogil:
    cdef Pocket* pocket = stack.first
    while pocket != stack.end and pocket.top < level:
        if gaps_meet(previous, pocket):
            return pocket
        pocket += 1
    return NULL
