"""Slide freshly cut soil up the body's floor.

When an edge moves in under soil, the slice above it is on the body already. It slides back against the
motion, as far as the height of its own surface pushes it. Left at the edge, it would choke a bucket
that is little more than half full.
"""

from libc.stdint cimport int64_t

from .body cimport Stack, point_in, stack_at
from .chance cimport draw_fraction
from .geometry cimport Vec, level_length, minus, round_down, times, transform
from .lattice cimport Pocket, gaps_meet, room
from .world cimport Visit, give, wake


cdef void scoop(World* world, Body* body, const Frame* undo) noexcept nogil:
    """`undo` takes a point of the body back to where it was before this sub-step."""
    cdef Pocket* edge
    cdef Pocket* cut
    cdef Vec point, backwards
    cdef int64_t level
    cdef size_t index

    for index in range(body.footprint.pockets.size()):
        edge = &body.footprint.pockets[index]
        cut = edge.below
        # Soil that the steel has pressed into from above is not on top of it.
        if cut.surface <= edge.top or cut.marked or cut.owner == edge.owner:
            continue
        point = point_in(edge, edge.top)
        backwards = minus(transform(undo, point), point)
        if level_length(backwards) < 1e-3:
            continue
        level, cut.surface = cut.surface, edge.top
        wake(world, cut)
        slide_in(world, body, edge, times(backwards, 1 / level_length(backwards)), level)


cdef void slide_in(World* world, Body* body, Pocket* edge, Vec step, int64_t level) noexcept nogil:
    """Fill the pockets behind the edge up to `level`, nearest first, and spread what is over."""
    cdef int64_t amount = level - edge.top, part
    cdef Pocket* pocket = edge
    cdef double dither = draw_fraction(&world.chance)
    cdef int distance = 0

    world.scratch.visits.clear()
    while pocket != NULL and amount > 0:
        part = min(amount, level - pocket.surface, room(pocket))
        if part > 0:
            give(world, pocket, part)
            amount -= part
        world.scratch.visits.push_back(Visit(pocket, 0, 0))
        distance += 1
        pocket = way_on(
            stack_at(
                &body.footprint,
                edge.i + round_down(dither + distance * step.x),
                edge.j + round_down(dither + distance * step.y),
            ),
            pocket,
            level,
        )

    while amount > 0:
        part = amount // distance
        distance -= 1
        give(world, world.scratch.visits[distance].pocket, part)
        amount -= part


cdef inline Pocket* way_on(Stack stack, const Pocket* previous, int64_t level) noexcept nogil:
    cdef Pocket* pocket = stack.first
    while pocket != stack.end and pocket.top < level:
        if gaps_meet(previous, pocket):
            return pocket
        pocket += 1
    return NULL
