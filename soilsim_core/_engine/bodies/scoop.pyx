"""Slide freshly cut soil up the body's floor.

When an edge moves in under soil, the slice above it is on the body already. It slides back against the
motion, as far as the cut can push it, and the rest is displaced ahead. Left at the edge, it would choke
a bucket that is little more than half full.
"""

from libc.stdint cimport int64_t

from ..base.constants cimport PUSHED_SLOPE
from ..base.geometry cimport Vec, length, level_length, minus, times, transform
from ..data.body cimport Body
from ..data.patch cimport Patch, Pocket, gaps_meet, is_moving, point_over, room, top_of, was_under_steel
from ..data.random cimport draw
from ..data.world cimport give
from ..soil.bank cimport cut_down

cdef double WHOLE = 2.0 ** 32  # a cell, in fixed point


cdef void scoop(World* world) noexcept nogil:
    """From the pockets in `scratch.overfull`."""
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* edge
    cdef Pocket* cut
    cdef Body* body
    cdef Vec point, backwards
    cdef int64_t level, amount
    cdef size_t index

    for index in range(world.scratch.overfull.size()):
        cut = world.scratch.overfull[index]
        if was_under_steel(cut):  # soil that the steel has pressed into from above is not on top of it
            continue
        edge = top_of(patch, cut)
        while edge.below != cut:
            edge = edge.below
        if cut.surface <= edge.top or cut.owner == edge.owner or not is_moving(edge):
            continue
        body = &world.bodies[edge.owner]
        point = point_over(patch, edge, edge.top)
        backwards = minus(transform(&body.move.undo, point), point)
        if level_length(backwards) < 1e-3:
            continue
        level = cut.surface
        amount = cut_down(world, cut, edge.top)
        cut.surface += slide_up(world, edge, times(backwards, 1 / level_length(backwards)), level, amount)


cdef inline int64_t slide_up(
    World* world, Pocket* edge, Vec step, int64_t level, int64_t amount
) noexcept nogil:
    """Fill the pockets behind the edge from `level`, nearest first. Return the soil that found no room."""
    cdef int64_t part
    cdef int64_t climb = <int64_t>(PUSHED_SLOPE * world.slopes.repose * length(Vec(step.x, step.y, 0)))
    cdef Pocket* pocket = edge
    cdef Pocket* top = top_of(&world.scratch.patch, edge)
    cdef Py_ssize_t stride = world.scratch.patch.stride
    # In fixed point, from a random start, so that on average it goes the true way.
    cdef int64_t step_i = <int64_t>(step.x * WHOLE), step_j = <int64_t>(step.y * WHOLE)
    cdef int64_t di = draw(&world.random_state), dj = di

    while pocket != NULL:
        if pocket.surface < level:
            part = min(amount, level - pocket.surface, room(pocket))
            if part > 0:
                give(world, pocket, part)
                amount -= part
            if not amount:
                break
        di, dj, level = di + step_i, dj + step_j, level + climb
        pocket = next_pocket(top + (di >> 32) * stride + (dj >> 32), pocket, level)
    return amount


cdef inline Pocket* next_pocket(Pocket* pocket, const Pocket* previous, int64_t level) noexcept nogil:
    """From the top of a column down: the lowest on the same body, and under `level`, that soil can reach."""
    cdef Pocket* found = NULL
    while pocket.owner >= 0:
        if pocket.owner == previous.owner and pocket.top < level and gaps_meet(previous, pocket):
            found = pocket
        if pocket.bottom <= previous.top:
            break
        pocket = pocket.below
    return found
