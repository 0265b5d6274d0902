"""Compute the force that a strip of edge needs to push up the wedge of soil ahead of it.

This is the earthmoving equation, with the real ground in place of a level one: planes of failure are tried
from the edge to points ever further ahead, and the weakest counts. A heap weighs on them as a surcharge.
"""

from libc.math cimport INFINITY, sqrt

from ..base.assertions cimport ensure
from ..base.constants cimport (
    CENTRE_OF_PRESSURE, FURTHEST_PLANE, LEAST_RAKE_COS, LEAST_RAKE_SIN, MOST_ANGLE_SUM_COS,
    MOST_ANGLE_SUM_SIN, NEAREST_PLANE, PAST_WEAKEST, PLANE_GROWTH, SET_BACK, WAVER, WAVER_TRAVEL,
)
from ..base.geometry cimport Vec, centred_in_cell, length, plus, times, unturn
from ..base.material cimport Angle, Material, sum_of
from .probe cimport Probe, as_placed, is_capped, probe_soil
from .rake cimport face_chord
from .spring cimport aim, set_limits


cdef struct Wedge:
    # A cell wide, with lengths from the edge.
    double depth  # at the tool
    double run  # to where the plane comes out
    double area, bank_area  # of the soil above the edge, up to there
    double on_tool  # the weight of the soil over the steel
    Angle push  # rake plus tool friction


cdef void measure_wedge(World* world, Body* body, Strip* strip) noexcept nogil:
    cdef Vec edge = as_placed(body, strip.edge), outwards = strip.cut.wall, chord
    cdef Vec start = plus(centred_in_cell(edge), times(outwards, SET_BACK))
    cdef Probe first
    cdef double level, lift, limit
    cdef Wedge wedge
    ensure(strip.depth > 0)
    for _ in range(<int>body.shape.length):
        if not is_capped(world, body, start):  # soil cannot rise through an overhang
            break
        start = plus(start, outwards)
    first = probe_soil(world, body, start)
    strip.is_measured = True
    if first.surface <= 0:
        set_limits(&world.material, &strip.cut, 0, strip.cut.at_rest)
        return

    strip.depth = wedge.depth = first.surface
    strip.level = edge.z + wedge.depth
    chord = face_chord(body, strip.edge, outwards, wedge.depth)
    wedge.on_tool = -chord.x * (wedge.depth - chord.z / 2) * mean_weight(&world.material, &first)
    wedge.push = sum_of(rake_of(chord), world.material.tool_friction)
    limit = weakest_plane(world, body, &wedge, start, outwards, first)

    # The soil over the steel is load, whose weight is counted apart.
    level, lift = limit * wedge.push.sin, limit * wedge.push.cos
    lift = min(max(lift - wedge.on_tool, 0), level) if lift > 0 else max(lift, -level)
    limit = sqrt(level * level + lift * lift)
    strip.lift = lift / level if level else 0
    aim(strip)
    strip.cut.point = centre_of_pressure(body, strip, chord)
    limit = steadied(world, limit * strip.width, strip.cut.limit)
    set_limits(&world.material, &strip.cut, limit, strip.cut.at_rest)


cdef inline double steadied(World* world, double limit, double last) noexcept nogil:
    cdef double waver = min(max(last - limit, -WAVER * limit), WAVER * limit) if last else 0
    return limit + waver * WAVER_TRAVEL / (WAVER_TRAVEL + world.cell_size)


cdef inline double mean_weight(const Material* material, const Probe* soil) noexcept nogil:
    cdef double share = max(soil.bank, 0) / soil.surface
    return share * material.bank.weight + (1 - share) * material.loose.weight


cdef inline double weakest_plane(
    World* world, Body* body, Wedge* wedge, Vec start, Vec outwards, Probe last
) noexcept nogil:
    cdef double least = INFINITY, force, run = NEAREST_PLANE * wedge.depth
    cdef Probe here
    wedge.run = wedge.area = wedge.bank_area = 0
    while run < FURTHEST_PLANE * wedge.depth:
        here = probe_soil(world, body, plus(start, times(outwards, run)))
        wedge.area += (run - wedge.run) * (last.surface + max(here.surface, 0)) / 2
        wedge.bank_area += (run - wedge.run) * (max(last.bank, 0) + max(here.bank, 0)) / 2
        wedge.run = run
        force = force_on_plane(&world.material, wedge, &here)
        least = min(least, force)
        if here.surface <= 0 or force > PAST_WEAKEST * least:
            break
        last, run = here, run * PLANE_GROWTH
    return least


cdef inline double force_on_plane(
    const Material* material, const Wedge* wedge, const Probe* outcrop
) noexcept nogil:
    """Soil that is higher than at the tool is surcharge, so some plane is always flat enough to fail."""
    cdef double run = wedge.run, rise = min(max(outcrop.surface, 0), wedge.depth), under = run * rise / 2
    cdef double in_bank = (
        min(max(outcrop.bank, wedge.bank_area / run) / rise, 1) if rise else wedge.bank_area / wedge.area
    )
    # The weight of the triangle `under` the plane is left out. Bank fills it up to `in_bank` of its height.
    cdef double weight = (
        wedge.on_tool
        + material.loose.weight * max(wedge.area - under, 0)
        + (material.bank.weight - material.loose.weight)
        * max(wedge.bank_area - under * in_bank * (2 - in_bank), 0)
    )
    cdef Angle friction = Angle(
        in_bank * material.bank.friction.cos + (1 - in_bank) * material.loose.friction.cos,
        in_bank * material.bank.friction.sin + (1 - in_bank) * material.loose.friction.sin,
    )
    cdef Angle total = sum_of(wedge.push, friction)
    if total.sin < MOST_ANGLE_SUM_SIN and total.cos < 0:
        total = Angle(MOST_ANGLE_SUM_COS, MOST_ANGLE_SUM_SIN)
    cdef double drive = rise * total.cos + run * total.sin
    cdef double hold = weight * (rise * friction.cos + run * friction.sin)
    hold += material.bank.cohesion * in_bank * friction.cos * (run * run + rise * rise)
    return hold / drive if drive > 0 else INFINITY


cdef inline Angle rake_of(Vec chord) noexcept nogil:
    cdef double size = length(chord)
    if chord.z > LEAST_RAKE_SIN * size:
        return Angle(-chord.x / size, chord.z / size)
    return Angle(LEAST_RAKE_COS, LEAST_RAKE_SIN)


cdef inline Vec centre_of_pressure(Body* body, const Strip* strip, Vec chord) noexcept nogil:
    """Part of the way up the buried face. On a long floor, near the edge."""
    cdef Vec face = plus(times(strip.cut.wall, max(chord.x, -strip.depth)), Vec(0, 0, chord.z))
    return plus(strip.edge, unturn(&body.frame, times(face, CENTRE_OF_PRESSURE)))
