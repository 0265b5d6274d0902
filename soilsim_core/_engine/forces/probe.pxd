# Read the height of the soil near a grounded body: the ground, or another's load. This makes no tile.

from ..base.geometry cimport Vec, dot, round_down, transform, upward
from ..base.relief cimport QUANTA, surveyed_level
from ..data.body cimport Body
from ..data.lattice cimport GROUND, Pocket, depth, find_ground, room
from ..data.world cimport World
from ..soil.bank cimport bank_top


cdef struct Probe:
    double surface, bank  # heights above the point, in cells
    int owner
    bint is_capped  # steel leaves it no room to rise


cdef inline Vec as_placed(Body* body, Vec point) noexcept nogil:
    """A point of the body, at its true height. In plan it is where its steel is on the lattice."""
    cdef Vec placed = transform(&body.footprint.frame, point)
    return Vec(placed.x, placed.y, dot(upward(&body.frame), point) + body.frame.origin.z)


cdef inline Pocket* soil_at(World* world, Body* body, Vec point) noexcept nogil:
    """The highest soil, other than the body's own, that starts below a point. NULL where no tile is made."""
    cdef Pocket* pocket = find_ground(&world.site, round_down(point.x), round_down(point.y))
    if pocket == NULL:
        return NULL
    pocket = pocket.column[0]
    while pocket.below != NULL and (
        pocket.owner == body.index or not depth(pocket) or pocket.floor > (point.z + 1) * QUANTA
    ):
        pocket = pocket.below
    return pocket


cdef inline Probe probe_soil(World* world, Body* body, Vec point) noexcept nogil:
    cdef Pocket* soil = soil_at(world, body, point)
    cdef double height
    if soil == NULL:
        height = surveyed_level(&world.site.relief, round_down(point.x), round_down(point.y))
        return Probe(height / QUANTA - point.z, height / QUANTA - point.z, GROUND, False)
    height = soil.surface / <double>QUANTA - point.z
    if soil.owner >= 0:
        return Probe(height, min(height, 0), soil.owner, room(soil) <= 0)
    return Probe(height, bank_top(soil) / <double>QUANTA - point.z, GROUND, room(soil) <= 0)
