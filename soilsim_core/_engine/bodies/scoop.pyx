"""Slide freshly cut soil up the body's floor.

When an edge moves in under soil, the slice above it is on the body already. It slides back against the
motion, as far as the cut can push it, and the rest is displaced ahead. Left at the edge, it would choke
a bucket that is little more than half full.
"""

from libc.stdint cimport int64_t

from ..base.constants cimport PUSHED_SLOPE
from ..base.geometry cimport Vec, length, level_length, minus, round_down, times, transform
from ..base.relief cimport QUANTA
from ..data.body cimport Body
from ..data.patch cimport Patch, Pocket, gaps_meet, i_of, is_moving, j_of, room, top_of, was_under_steel
from ..data.random cimport draw_fraction
from ..data.world cimport give
from ..soil.bank cimport cut_down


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
        point = Vec(i_of(patch, edge) + 0.5, j_of(patch, edge) + 0.5, edge.top / <double>QUANTA)
        backwards = minus(transform(&body.move.undo, point), point)
        if level_length(backwards) < 1e-3:
            continue
        level = cut.surface
        amount = cut_down(world, cut, edge.top)
        cut.surface += slide_in(world, edge, times(backwards, 1 / level_length(backwards)), level, amount)


cdef inline int64_t slide_in(
    World* world, Pocket* edge, Vec step, int64_t level, int64_t amount
) noexcept nogil:
    """Fill the pockets behind the edge from `level`, nearest first. Return the soil that found no room."""
    cdef const Patch* patch = &world.scratch.patch
    cdef int64_t part
    cdef int64_t climb = <int64_t>(PUSHED_SLOPE * world.slopes.repose * length(Vec(step.x, step.y, 0)))
    cdef Pocket* pocket = edge
    cdef double dither = draw_fraction(&world.random_state)
    cdef Pocket* top = top_of(patch, edge)
    cdef Py_ssize_t stride = patch.stride
    cdef int distance = 0, di, dj

    while pocket != NULL and amount > 0:
        part = min(amount, level - pocket.surface, room(pocket))
        if part > 0:
            give(world, pocket, part)
            amount -= part
        distance += 1
        level += climb
        di, dj = round_down(dither + distance * step.x), round_down(dither + distance * step.y)
        pocket = next_pocket(top + di * stride + dj, pocket, level)
    return amount


cdef inline Pocket* next_pocket(Pocket* pocket, const Pocket* previous, int64_t level) noexcept nogil:
    """From the top of a column down: the lowest on the same body, and under `level`, that soil can reach."""
    cdef Pocket* found = NULL
    while pocket.below != NULL:
        if pocket.owner == previous.owner and pocket.top < level and gaps_meet(previous, pocket):
            found = pocket
        pocket = pocket.below
    return found
