"""Find where a body would press into the soil, and the bearing capacity there.

A pad presses along its own normal, so steel that slides in its own plane presses nothing. An edge, which has
no area in a mesh, presses straight down.
"""

from libc.math cimport INFINITY, fabs

from .bank cimport bank_top
from .containers cimport vector
from .geometry cimport Vec, dot, plus, rotate, times, transform, upward
from .lattice cimport GROUND, Pocket, memory_of
from .material cimport Strength
from .relief cimport QUANTA
from .sides cimport crosses_steel
from .sounding cimport as_placed, soil_at
from .spring cimport release, set_limits
from .touch cimport INNER, OUTER, STRIPS, UNKNOWN, Contact, Pad, Strip
from .world cimport Footing

cdef double NEAR = 1  # cells: steel may sink this far before it is looked at again
cdef double TOUCHING = 1.0 / 32  # cells
cdef double HIDING = 2  # cells: steel this close in front of a pad is the other face of a plate


cdef void find_presses(World* world, Body* body) noexcept nogil:
    """After `find_edges`."""
    cdef vector[Footing]* footings = &world.scratch.footings
    cdef Contact* presses = body.touch.presses.data()
    cdef double level = level_around(body), breadth = 0
    cdef Footing* footing
    cdef Strip* strip
    cdef size_t index, edges

    footings.clear()
    for index in range(body.touch.strips.size()):
        strip = &body.touch.strips[index]
        presses[index].point, presses[index].normal = strip.edge, Vec(0, 0, -1)
        # Opposite sides find the same edge.
        find_footing(world, body, &presses[index], strip.width * world.material.thinnest / 2)
    edges = footings.size()
    for index in range(body.features.pads.size()):
        find_pad_footing(world, body, &body.features.pads[index], &presses[STRIPS + index])

    for index in range(edges, footings.size()):
        breadth += footings[0][index].area / body.length
    for index in range(footings.size()):
        footing = &footings[0][index]
        bear(world, footing, level, max(0 if index < edges else breadth, world.material.thinnest))
    list_pressing(body)


cdef void list_pressing(Body* body) noexcept nogil:
    cdef size_t index
    body.touch.pressing.clear()
    for index in range(body.touch.presses.size()):
        if body.touch.presses[index].limit:
            body.touch.pressing.push_back(index)


cdef inline double level_around(Body* body) noexcept nogil:
    cdef double total = 0, width = 0
    cdef Strip* strip
    cdef int index
    for index in range(STRIPS):
        strip = &body.touch.strips[index]
        total += strip.width * strip.level
        width += strip.width
    return total / width if width else -INFINITY


cdef inline void find_pad_footing(World* world, Body* body, Pad* pad, Contact* press) noexcept nogil:
    cdef double rise = dot(pad.normal, upward(&body.frame))
    cdef bint side = rise > 0
    # A face takes over from the edge behind it between 60° and 30°, as in edges.pyx.
    cdef double area = pad.area * rise * rise * min((fabs(rise) - 0.5) / 0.366, 1)
    if area <= 0 or pad.sides[side] == INNER:
        release(press)
        return
    cdef Vec normal = times(pad.normal, -1 if side else 1)
    press.point, press.normal = pad.point, rotate(&body.frame, normal)
    if find_footing(world, body, press, area) and pad.sides[side] == UNKNOWN:
        pad.sides[side] = OUTER
        if crosses_steel(body, plus(pad.point, times(normal, 1e-3)), plus(pad.point, times(normal, HIDING))):
            pad.sides[side] = INNER
            world.scratch.footings.pop_back()
            release(press)


cdef inline bint find_footing(World* world, Body* body, Contact* press, double area) noexcept nogil:
    """The gap is that of the whole column, since the soil has made way for the lowest steel in it."""
    cdef Vec placed = transform(&body.footprint.frame, press.point)
    cdef Pocket* soil = soil_at(world, body, placed)
    cdef double height, hang, gap
    if area and soil != NULL and soil.owner >= GROUND:
        height = as_placed(body, press.point).z
        hang = max(placed.z - soil.ceiling / <double>QUANTA, 0)
        gap = height - hang - felt_level(world, soil)
        if gap < NEAR and is_within_slope(press, hang - 1):
            world.scratch.footings.push_back(Footing(press, soil, area, height, gap))
            return True
    release(press)
    return False


cdef inline void bear(World* world, const Footing* footing, double level, double breadth) noexcept nogil:
    cdef Contact* press = footing.press
    cdef double depth = max(level - footing.height, 0)
    press.wall, press.owner = press.normal, footing.soil.owner
    set_limits(&world.material, press, footing.area * capacity(world, footing.soil, depth, breadth), 0)
    if press.squeeze <= 0 or not is_within_slope(press, footing.gap - TOUCHING):
        press.squeeze = min(footing.gap * press.normal.z, 0)


cdef inline bint is_within_slope(const Contact* press, double height) noexcept nogil:
    """Could the steel's slope across one column account for this height?"""
    return height * -press.normal.z <= fabs(press.normal.x) + fabs(press.normal.y)


cdef inline double felt_level(World* world, Pocket* soil) noexcept nogil:
    """Ground that has been pressed is felt from where it would spring back to, so tapping costs in full."""
    cdef double surface = soil.surface / <double>QUANTA
    if soil.owner != GROUND:
        return surface
    return min(max(memory_of(soil).rebound / <double>QUANTA, surface), surface + world.material.give)


cdef inline double capacity(World* world, Pocket* soil, double depth, double breadth) noexcept nogil:
    """On a square cell. The bank counts for less under a deep cover of loose soil."""
    cdef double in_bank = 0
    if soil.owner == GROUND:
        in_bank = (soil.surface - bank_top(soil)) / (QUANTA * max(breadth, 5 * world.material.give))
        in_bank = max(1 - in_bank, 0)
    return (
        in_bank * terzaghi(&world.material.bank, depth, breadth)
        + (1 - in_bank) * terzaghi(&world.material.loose, depth, breadth)
    )


cdef inline double terzaghi(const Strength* soil, double depth, double breadth) noexcept nogil:
    cdef double head = depth * soil.n_surcharge + breadth * soil.n_weight / 2
    return soil.cohesion * soil.n_cohesion + soil.weight * head
