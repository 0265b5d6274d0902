# Read the height of the soil near a grounded body: the ground, or another's load.

from libc.stdint cimport int32_t, int64_t

from ..base.geometry cimport Vec, dot, round_down, transform, upward
from ..base.relief cimport ABYSS, QUANTA
from ..data.body cimport Body, Group
from ..data.contacts cimport Soil
from ..data.footprint cimport Stack, soil_on
from ..data.ground cimport Column, bank_top, column_at
from ..data.patch cimport GROUND
from ..data.steel cimport ceiling_over, stack_on_site
from ..data.strata cimport firmness
from ..data.world cimport World, active_bodies


cdef struct Probe:
    double surface, bank  # heights above the point, in cells
    int owner


cdef inline Vec as_placed(Body* body, Vec point) noexcept nogil:
    """A point of the body, at its true height. In plan it is where its steel is on the lattice."""
    cdef Vec placed = transform(&body.footprint.frame, point)
    return Vec(placed.x, placed.y, dot(upward(&body.frame), point) + body.frame.origin.z)


cdef inline Soil soil_at(World* world, Body* body, Vec point) noexcept nogil:
    """The highest soil, other than the body's own, that starts below a point."""
    cdef int i = round_down(point.x), j = round_down(point.y)
    cdef Column ground = column_at(&world.ground, i, j)
    cdef Soil soil = Soil(i, j, GROUND, ground.surface, bank_top(ground), ground.history.rebound, ABYSS, 0)
    if world.books.compacted:
        soil.firmness = firmness(world, ground)
        soil.bank += <int32_t>(soil.firmness * (soil.surface - <double>soil.bank))
    return loads_over(world, body, point, soil) if active_bodies(world).count > 1 else soil


cdef inline Soil loads_over(World* world, Body* body, Vec point, Soil soil) noexcept nogil:
    cdef Group near = active_bodies(world)
    cdef Body* other
    cdef Stack stack
    for other in near.bodies[:near.count]:
        stack = stack_on_site(other, soil.i, soil.j)
        while other != body and stack.first != stack.end and stack.first.floor <= (point.z + 1) * QUANTA:
            if soil_on(stack.first) and stack.first.top > soil.top:
                soil.owner, soil.surface, soil.top = other.index, stack.first.surface, stack.first.top
                soil.bank, soil.rebound, soil.firmness = ABYSS, ABYSS, 0
            stack.first += 1
    return soil


cdef inline int64_t ceiling_of(World* world, const Soil* soil) noexcept nogil:
    return ceiling_over(active_bodies(world), soil.i, soil.j, soil.top)


cdef inline Probe probe_soil(World* world, Body* body, Vec point) noexcept nogil:
    cdef Soil soil = soil_at(world, body, point)
    cdef double height = soil.surface / <double>QUANTA - point.z
    if soil.owner >= 0:
        return Probe(height, min(height, 0), soil.owner)
    cdef double bank = soil.bank / <double>QUANTA - point.z
    if soil.firmness and height > 0:  # a shallow cut in compacted fill meets its share of bank, too
        bank = max(bank, height * soil.firmness)
    return Probe(height, bank, GROUND)


cdef inline bint is_capped(World* world, Body* body, Vec point) noexcept nogil:
    """Does steel leave the soil there no room to rise?"""
    cdef Soil soil = soil_at(world, body, point)
    return soil.surface >= ceiling_of(world, &soil)
