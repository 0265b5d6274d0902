"""Slide freshly cut soil up the body's floor.

When an edge moves in under soil, the slice above it is on the body already. It slides back against the
motion, as far as the cut can push it, and the rest is displaced ahead. Left at the edge, it would choke
a bucket that is little more than half full.

A thin lip that goes edge first also takes the soil that it sinks into. It stays over each column for a while,
so that soil would otherwise count as pressed, and a scoop that bites downwards would only plough.
"""

from libc.math cimport fabs
from libc.stdint cimport int64_t

from ..base.constants cimport PUSHED_SLOPE, SLICING_ANGLE, THICKEST_LIP
from ..base.geometry cimport (
    Vec, dot, length, level_length, minus, rotate, round_down, round_nearest, times, transform,
)
from ..data.body cimport Body
from ..data.footprint cimport Layer, stack_at
from ..data.patch cimport (
    WAS_UNDER_STEEL, Patch, Pocket, gaps_meet, is_moving, point_over, room, top_of, was_under_steel,
)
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
    cdef bint is_on_top

    for index in range(world.scratch.overfull.size()):
        cut = world.scratch.overfull[index]
        edge = top_of(patch, cut)
        while edge.below != cut:
            edge = edge.below
        # Soil that the steel has pressed into from above is not on top of it.
        is_on_top = cut.surface > edge.top and not was_under_steel(cut)
        if not (is_on_top or is_thin(edge)) or cut.owner == edge.owner or not is_moving(edge):
            continue
        body = &world.bodies[edge.owner]
        point = point_over(patch, edge, edge.top)
        backwards = minus(transform(&body.move.undo, point), point)
        if level_length(backwards) < 1e-3:
            continue
        backwards, level = times(backwards, 1 / level_length(backwards)), cut.surface
        if is_thin(edge) and is_lip(patch, edge, backwards) and slices(body, edge, point, backwards):
            amount = slice_off(world, cut)
        elif is_on_top:
            amount = cut_down(world, cut, edge.top)
        else:
            continue
        cut.surface += slide_up(world, edge, backwards, level, amount)


cdef inline int64_t slice_off(World* world, Pocket* cut) noexcept nogil:
    """All down to the steel's underside, as soil that is cut. Displacing must still know where steel was."""
    cdef int flag = cut.flags & WAS_UNDER_STEEL
    cut.flags ^= flag
    cdef int64_t amount = cut_down(world, cut, cut.ceiling)
    cut.flags |= flag
    return amount


cdef inline bint is_thin(const Pocket* steel) noexcept nogil:
    return steel.top - steel.bottom <= THICKEST_LIP


cdef inline bint is_lip(const Patch* patch, const Pocket* steel, Vec backwards) noexcept nogil:
    """Does the steel end here, on the side towards which it moves?"""
    cdef const Pocket* ahead = top_of(patch, steel)
    ahead -= round_nearest(backwards.x) * patch.stride + round_nearest(backwards.y)
    while ahead.bottom > steel.top:
        ahead = ahead.below
    return ahead.top < steel.bottom


cdef inline bint slices(Body* body, const Pocket* lip, Vec point, Vec backwards) noexcept nogil:
    """Does it move edge first? It then cuts what it sinks into, though it was over that column before."""
    cdef Layer* layer = stack_at(&body.footprint, round_down(point.x), round_down(point.y)).first
    while layer.top != lip.top:
        layer += 1
    cdef Vec normal = rotate(&body.frame, body.shape.faces[layer.face].normal)
    return dot(backwards, normal) * normal.z < SLICING_ANGLE * length(backwards) * fabs(normal.z)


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
