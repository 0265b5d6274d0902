"""Find where a body would press into the soil, and the bearing capacity there.

A pad presses along its own normal, or along the soil's where that is nearer the vertical and is squeezed
less. An edge, which has no area in a mesh, presses straight down.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.containers cimport vector
from ..base.geometry cimport (
    Vec, dot, length, level_length, plus, rotate, round_nearest, times, transform, upward,
)
from ..base.material cimport Strength
from ..base.relief cimport ABYSS, QUANTA
from ..bodies.mesh_queries cimport crosses_steel
from ..data.contacts cimport STRIPS, Contact, Footing, Soil, Strip
from ..data.patch cimport GROUND
from ..data.shape cimport INNER, OUTER, UNKNOWN, Pad
from ..data.strata cimport stratum_count
from .constants cimport (
    BEARING_DEPTH, CONFINING_REACH, COS_30, COS_60, DEPTH_OVER_LEAST_HELD, HARDENING, LEAST_COVER, LEVEL_FACE,
    MOST_BEARING, NEAR_PAD, PLATE_THICKNESS, SHOVING_SLOPE, TOUCHING_GAP,
)
from .probe cimport Probe, as_placed, ceiling_of, probe_soil, soil_at
from .spring cimport release, set_limits
from .strength cimport mean_bank


cdef void find_presses(World* world, Body* body) noexcept nogil:
    """After `find_edges`."""
    cdef vector[Footing]* footings = &world.scratch.footings
    cdef Contact* presses = body.contacts.presses.data()
    cdef double level = level_around(body), breadth = 0, own_breadth, area
    cdef double most = MOST_BEARING * world.cell_size * world.cell_size
    cdef Footing* footing
    cdef Strip* strip
    cdef size_t index, edges

    ensure(body.contacts.presses.size() == STRIPS + body.shape.pads.size())
    footings.resize(max(body.contacts.presses.size(), footings.size()))
    world.scratch.footing_count = 0
    for index in range(body.contacts.strips.size()):
        strip = &body.contacts.strips[index]
        presses[index].point = strip.edge
        # Opposite sides find the same edge.
        area = strip.width * world.material.thinnest / 2
        if area:
            find_footing(world, body, &presses[index], Vec(0, 0, -1), area)
        else:
            release(&presses[index])
    edges = world.scratch.footing_count
    for index in range(body.shape.pads.size()):
        find_pad_footing(world, body, &body.shape.pads[index], &presses[STRIPS + index])

    for index in range(edges, world.scratch.footing_count):
        breadth += footings[0][index].area
    breadth /= body.shape.length
    for index in range(world.scratch.footing_count):
        footing = &footings[0][index]
        own_breadth = max(0 if index < edges else breadth, world.material.thinnest)
        set_bearing(world, body, footing, level, own_breadth, INFINITY if index < edges else most)
    list_pressing(body)


cdef void list_pressing(Body* body) noexcept nogil:
    cdef size_t index
    body.contacts.pressing.clear()
    for index in range(body.contacts.presses.size()):
        if body.contacts.presses[index].limit:
            body.contacts.pressing.push_back(index)


cdef inline double level_around(Body* body) noexcept nogil:
    cdef double total = 0, width = 0
    cdef Strip* strip
    cdef int index
    for index in range(STRIPS):
        strip = &body.contacts.strips[index]
        total += strip.width * strip.level
        width += strip.width
    return total / width if width else -INFINITY


cdef inline void find_pad_footing(World* world, Body* body, Pad* pad, Contact* press) noexcept nogil:
    cdef double rise = dot(pad.normal, upward(&body.frame))
    cdef bint side = rise > 0
    cdef double area = pad.area * rise * rise * min((fabs(rise) - COS_60) * (1 / (COS_30 - COS_60)), 1)
    if area <= 0 or pad.sides[side] == INNER:
        release(press)
        return
    cdef Vec normal = times(pad.normal, -1 if side else 1), outside
    press.point = pad.point
    if not find_footing(world, body, press, rotate(&body.frame, normal), area):
        return
    if pad.sides[side] == UNKNOWN:
        outside = plus(pad.point, times(normal, 1e-3))
        pad.sides[side] = (
            INNER if crosses_steel(body, outside, plus(pad.point, times(normal, PLATE_THICKNESS))) else OUTER
        )
    if pad.sides[side] == INNER:
        world.scratch.footing_count -= 1
        release(press)


cdef inline bint find_footing(
    World* world, Body* body, Contact* press, Vec normal, double area
) noexcept nogil:
    """The gap is that of the whole column, since the soil has made way for the lowest steel in it."""
    cdef Vec placed = transform(&body.footprint.frame, press.point)
    cdef Soil soil = soil_at(world, body, placed)
    cdef Footing* footing
    cdef double height, hang, gap
    if soil.surface != ABYSS:
        height = as_placed(body, press.point).z
        hang = max(placed.z - ceiling_of(world, &soil) / <double>QUANTA, 0)
        gap = height - hang - rebound_level(world, &soil)
        if gap < NEAR_PAD and is_within_slope(normal, hang - 1):
            footing = &world.scratch.footings[world.scratch.footing_count]
            footing.press, footing.soil, footing.normal = press, soil, normal
            footing.area, footing.height, footing.gap = area, height, gap
            world.scratch.footing_count += 1
            return True
    release(press)
    return False


cdef inline void set_bearing(
    World* world, Body* body, const Footing* footing, double level, double breadth, double most
) noexcept nogil:
    cdef Contact* press = footing.press
    cdef double depth = max(level - footing.height, 0), in_bank = bank_share(world, &footing.soil, breadth)
    cdef double bank = in_bank * bank_bearing(world, &footing.soil, depth, breadth) if in_bank else 0
    cdef double loose = (1 - in_bank) * terzaghi(&world.material.loose, depth, breadth)
    cdef Vec steel = footing.normal, soil = steel
    if level_length(steel) > LEVEL_FACE:
        if loose:
            loose *= confinement(world, body, footing, depth, breadth)
        soil = soil_normal(world, body, footing, bank / (bank + loose) if bank else 0)

    cdef bint is_yielding = 0 < press.yielded <= press.squeeze
    set_limits(&world.material, press, footing.area * min(bank + loose, most), 0)
    press.yielded = press.squeeze if is_yielding else max(pressed_depth(world, &footing.soil), press.squeeze)
    cdef bint is_on_soil = press.normal.z < press.wall.z
    press.wall, press.owner, press.lead = steel, footing.soil.owner, 0
    if press.squeeze <= 0 or not is_within_slope(soil, footing.gap - TOUCHING_GAP):
        press.squeeze = min(footing.gap * soil.z, 0)
        press.yielded = pressed_depth(world, &footing.soil)
        press.lead, is_on_soil = min(footing.gap * steel.z, 0) - press.squeeze, True
    press.normal, press.spare = (soil if is_on_soil else steel), (steel if is_on_soil else soil)


cdef inline Probe probe_ahead(
    World* world, Body* body, const Footing* footing, Vec way
) noexcept nogil:
    """From the middle of its column, at the lowest steel there."""
    cdef const Soil* soil = &footing.soil
    cdef double underside = soil.surface / <double>QUANTA + max(footing.gap, 0)
    return probe_soil(world, body, plus(Vec(soil.i + 0.5, soil.j + 0.5, underside), way))


cdef inline Vec soil_normal(World* world, Body* body, const Footing* footing, double in_bank) noexcept nogil:
    """It leans as the steel's does, as far as the soil that bears the steel rises to meet it."""
    cdef Vec steel = footing.normal, ahead = times(Vec(steel.x, steel.y, 0), 1 / level_length(steel))
    cdef Vec step = Vec(round_nearest(ahead.x), round_nearest(ahead.y), 0)
    cdef Probe beside = probe_ahead(world, body, footing, step)
    cdef double most = dot(step, steel) / -steel.z
    cdef double rise = in_bank * min(max(beside.bank, 0), most)
    rise += (1 - in_bank) * min(max(beside.surface, 0), most)
    cdef Vec normal = plus(times(ahead, rise / dot(step, ahead)), Vec(0, 0, -1))
    return times(normal, 1 / length(normal))


cdef inline double confinement(
    World* world, Body* body, const Footing* footing, double depth, double breadth
) noexcept nogil:
    """The share of its capacity that loose soil keeps under a sloping face. A small heap keeps little."""
    cdef Vec steel = footing.normal
    cdef Vec way = times(Vec(steel.x, steel.y, 0), CONFINING_REACH * (depth + 1) / level_length(steel))
    cdef double beyond = max(probe_ahead(world, body, footing, way).surface, depth / DEPTH_OVER_LEAST_HELD)
    cdef double held = terzaghi(&world.material.loose, min(beyond, depth), 0)
    held /= terzaghi(&world.material.loose, depth, breadth)
    return max(held, 1 - level_length(steel) / SHOVING_SLOPE)


cdef inline bint is_within_slope(Vec normal, double height) noexcept nogil:
    """Could this slope across one column account for this height?"""
    return height * -normal.z <= fabs(normal.x) + fabs(normal.y)


cdef inline double rebound_level(World* world, const Soil* soil) noexcept nogil:
    """Ground that has been pressed is felt from where it would spring back to, so tapping costs in full."""
    return soil.surface / <double>QUANTA + pressed_depth(world, soil) / HARDENING


cdef inline double pressed_depth(World* world, const Soil* soil) noexcept nogil:
    """As far as that has hardened it."""
    return min(max((<double>soil.rebound - soil.surface) / QUANTA, 0), world.material.give)


cdef inline double bank_share(World* world, const Soil* soil, double breadth) noexcept nogil:
    """The bank counts for less under a deep cover of loose soil."""
    if soil.owner != GROUND:
        return 0
    cdef double hiding_depth = QUANTA * max(breadth, LEAST_COVER * world.material.give)
    return max(1 - (soil.surface - soil.bank) / hiding_depth, 0)


cdef inline double bank_bearing(World* world, const Soil* soil, double depth, double breadth) noexcept nogil:
    """By its uppermost soil, in which a footing fails first."""
    if not stratum_count(world):
        return terzaghi(&world.material.bank, depth, breadth)
    cdef int64_t low = soil.bank - <int64_t>(BEARING_DEPTH * QUANTA)
    cdef Strength bank = mean_bank(world, soil.i, soil.j, low, soil.bank)
    return terzaghi(&bank, depth, breadth)


cdef inline double terzaghi(const Strength* soil, double depth, double breadth) noexcept nogil:
    """On a square cell."""
    cdef double head = depth * soil.n_surcharge + breadth * soil.n_weight / 2
    return soil.cohesion * soil.n_cohesion + soil.weight * head
