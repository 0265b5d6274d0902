"""Weigh the soil on a body, and find where its weight acts."""

from libc.stdint cimport int64_t

from ..base.geometry cimport Vec, minus, plus, times, unrotate
from ..base.relief cimport QUANTA
from ..data.body cimport load_of
from ..data.footprint cimport Footprint, Stack, soil_on, stacks_in_row
from ..data.ground cimport MASS_UNITS, Spoil


cdef void weigh_load(World* world, Body* body) noexcept nogil:
    cdef Footprint* load = load_of(body)
    cdef int64_t total = 0, along_i = 0, along_j = 0, in_row
    cdef double upwards = 0
    cdef Stack stack
    cdef Vec centre
    cdef int row, first_j = load.j
    for row in range(load.ni):
        stack, in_row = stacks_in_row(load, load.i + row, first_j, first_j + load.nj), 0
        while stack.first != stack.end:
            if soil_on(stack.first):
                in_row += soil_on(stack.first)
                along_j += soil_on(stack.first) * (stack.first.j - first_j)
                upwards += <double>soil_on(stack.first) * (stack.first.floor + stack.first.surface)
            stack.first += 1
        total, along_i = total + in_row, along_i + row * in_row
    body.weighed, body.centre_of_load = total, Vec(0, 0, 0)
    body.weight = total * world.material.loose.weight / QUANTA * relative_weight(world, body)
    if total:
        centre = times(Vec(along_i, along_j, upwards / (2 * QUANTA)), 1.0 / total)
        centre = plus(centre, Vec(load.i + 0.5, load.j + 0.5, 0))
        body.centre_of_load = unrotate(&load.frame, minus(centre, load.frame.origin))


cdef double load_density(World* world, Body* body) noexcept nogil:
    """In kg/m³."""
    return world.material.loose_density * relative_weight(world, body)


cdef inline double relative_weight(World* world, const Body* body) noexcept nogil:
    """Of its load, over that of as much of the top soil's spoil."""
    if not world.strata_count:
        return 1
    cdef const Spoil* load = &world.loads[body.index]
    return 1 + load.excess / (<double>load.room * MASS_UNITS) if load.excess else 1
