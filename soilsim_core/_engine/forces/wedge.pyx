"""Compute the force that a strip of edge needs to push up the wedge of soil ahead of it.

This is the earthmoving equation, with the real ground in place of a level one: planes of failure are tried
from the edge to points ever further ahead, and the weakest counts. A heap weighs on them as a surcharge.
Beside a narrow tool, side wedges fail with it, as McKyes and Ali have them.
"""

from libc.math cimport INFINITY, sqrt

from ..base.assertions cimport ensure
from ..base.geometry cimport Vec, between, length, plus, times, unturn
from ..base.material cimport Angle, Material, Strength, sum_of
from ..data.contacts cimport STRIPS, Front, Strip
from .constants cimport (
    CENTRE_OF_PRESSURE, CRESCENT_RAKE_SIN, FURTHEST_PLANE, JAM_TRAVEL, LEAST_RAKE_COS, LEAST_RAKE_SIN,
    MOST_ANGLE_SUM_COS, MOST_ANGLE_SUM_SIN, MOUTH_ROUGHNESS, NEAREST_PLANE, PAST_WEAKEST, PLANE_GROWTH, WAVER,
    WAVER_TRAVEL,
)
from .entering cimport entering_share, has_met_soil
from .fronts cimport front_at
from .ground_ahead cimport Ahead, ground_ahead, is_walled_off
from .probe cimport Probe, as_placed, probe_soil
from .rake cimport face_chord
from .spring cimport aim, set_limits
from .strength cimport bank_ahead, mixed


cdef struct Wedge:
    # A cell wide, with lengths from the edge.
    double depth  # at the tool
    double run  # to where the plane comes out
    double area, bank_area  # of the soil above the edge, up to there
    double on_tool  # the weight of the soil over the steel
    Angle rake, push  # the second has the tool friction added
    Strength bank
    const Front* front


cdef void measure_wedges(World* world, Body* body, uint32_t wanted) noexcept nogil:
    """Of the strips whose bits are set."""
    cdef Front front
    cdef int index
    front.end = 0
    for index in range(STRIPS):
        if wanted >> index & 1:
            if index >= front.end:
                front = front_at(world, body, index)
            measure_wedge(world, body, &body.contacts.strips[index], &front)


cdef inline void measure_wedge(World* world, Body* body, Strip* strip, const Front* front) noexcept nogil:
    ensure(strip.depth > 0)
    cdef Vec edge = as_placed(body, strip.edge)
    cdef Ahead ahead = ground_ahead(world, body, strip, front, edge)
    cdef Wedge wedge
    strip.is_measured, wedge.depth = True, ahead.at_start.surface
    if wedge.depth <= 0:
        set_limits(&world.material, &strip.cut, 0, strip.cut.at_rest)
        return
    wedge.bank, wedge.front = bank_ahead(world, body, strip, ahead.clear, ahead.start), front
    if not has_met_soil(world, body, strip, &wedge.bank, &ahead, front.width):
        return

    strip.depth, strip.level = wedge.depth, edge.z + wedge.depth
    cdef Strength soil = mixed(&wedge.bank, &world.material.loose, max(ahead.at_start.bank, 0) / wedge.depth)
    cdef Vec chord = face_chord(body, strip.edge, strip.cut.wall, wedge.depth)
    strip.jam += (front.jam - strip.jam) * world.cell_size / (JAM_TRAVEL + world.cell_size)
    set_face(&world.material, &wedge, chord, soil.weight, strip.jam)
    cdef double limit = weakest_plane(world, body, &wedge, ahead.start, strip.cut.wall, ahead.at_start)
    if limit * front.width:
        limit *= 1 + front.bridged / front.width
        limit = steer(strip, &wedge, limit) * entering_share(world, body, strip, &soil, limit)
    if strip.cut.squeeze > 0 or not length(strip.cut.shear):  # or else its friction's torque would jump
        strip.cut.point = centre_of_pressure(body, strip, chord)
    limit = steadied(world, limit * strip.width, strip.cut.limit)
    set_limits(&world.material, &strip.cut, limit, strip.cut.at_rest)


cdef inline void set_face(
    const Material* material, Wedge* wedge, Vec chord, double weight, double jam
) noexcept nogil:
    """The face that pushes the wedge is the steel's or, as a bucket jams, that of its load."""
    cdef Angle friction = material.tool_friction
    wedge.rake = rake_of(chord)
    if jam:
        wedge.rake = turned_towards(wedge.rake, Angle(0, 1), jam)
        friction = turned_towards(friction, material.loose.friction, MOUTH_ROUGHNESS * jam)
    wedge.on_tool = -chord.x * (wedge.depth - chord.z / 2) * weight * (1 - jam)
    wedge.push = sum_of(wedge.rake, friction)


cdef inline Angle turned_towards(Angle start, Angle end, double share) noexcept nogil:
    cdef Vec way = between(Vec(start.cos, start.sin, 0), Vec(end.cos, end.sin, 0), share)
    return Angle(way.x / length(way), way.y / length(way))


cdef inline double steer(Strip* strip, const Wedge* wedge, double force) noexcept nogil:
    """Aim the cut, and return its force. The soil over the steel is load, whose weight is counted apart."""
    cdef double level = force * wedge.push.sin, lift = force * wedge.push.cos
    lift = min(max(lift - wedge.on_tool, 0), level) if lift > 0 else max(lift, -level)
    strip.lift = lift / level
    aim(strip)
    return sqrt(level * level + lift * lift)


cdef inline double steadied(World* world, double limit, double last) noexcept nogil:
    cdef double waver = min(max(last - limit, -WAVER * limit), WAVER * limit) if last else 0
    return limit + waver * WAVER_TRAVEL / (WAVER_TRAVEL + world.cell_size)


cdef inline double weakest_plane(
    World* world, Body* body, Wedge* wedge, Vec start, Vec outwards, Probe last
) noexcept nogil:
    cdef double least = INFINITY, force, run = NEAREST_PLANE * wedge.depth
    cdef bint is_walled = False
    cdef Probe here
    wedge.run = wedge.area = wedge.bank_area = 0
    while run < FURTHEST_PLANE * wedge.depth:
        if not is_walled:
            here = probe_soil(world, body, plus(start, times(outwards, run)))
            is_walled = is_walled_off(world, &last, &here, run - wedge.run)
        if is_walled:  # that is no way out for the wedge
            here = last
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
        + (wedge.bank.weight - material.loose.weight)
        * max(wedge.bank_area - under * in_bank * (2 - in_bank), 0)
    )
    cdef Angle friction = Angle(
        in_bank * wedge.bank.friction.cos + (1 - in_bank) * material.loose.friction.cos,
        in_bank * wedge.bank.friction.sin + (1 - in_bank) * material.loose.friction.sin,
    )
    cdef Angle total = sum_of(wedge.push, friction)
    if total.sin < MOST_ANGLE_SUM_SIN and total.cos < 0:
        total = Angle(MOST_ANGLE_SUM_COS, MOST_ANGLE_SUM_SIN)
    cdef double drive = rise * total.cos + run * total.sin
    if rise and wedge.front.flank:
        add_side_wedges(material, wedge, rise, &weight, &in_bank)
    cdef double hold = weight * (rise * friction.cos + run * friction.sin)
    hold += wedge.bank.cohesion * in_bank * friction.cos * (run * run + rise * rise)
    return hold / drive if drive > 0 else INFINITY


cdef inline void add_side_wedges(
    const Material* material, const Wedge* wedge, double rise, double* weight, double* in_bank
) noexcept nogil:
    """Each is part of a cone, whose weight and cohesion are shared out over the front."""
    cdef const Front* front = wedge.front
    cdef double depth = min(front.flank, rise), scale = depth / rise
    cdef double ahead = wedge.run * scale, behind = depth * wedge.rake.cos / wedge.rake.sin
    cdef double spread = sqrt(ahead * (ahead + 2 * behind))
    # A flat blade lifts the soil, which cracks along its sides.
    spread *= min((wedge.rake.sin - LEAST_RAKE_SIN) / (CRESCENT_RAKE_SIN - LEAST_RAKE_SIN), 1)
    cdef double width = max(front.width + front.bridged, material.thinnest)
    spread = (min(spread, width + front.gaps[0]) + min(spread, width + front.gaps[1])) / (2 * width)
    # The wider of the front and the side wedges counts, so a wide blade keeps to the earthmoving equation.
    cdef double share = sqrt(sqrt(1 + spread * spread * spread * spread)) - 1
    cdef double density = material.loose.weight + front.in_bank * (wedge.bank.weight - material.loose.weight)
    weight[0] += share * density * (ahead + behind) * depth / 3
    in_bank[0] += share * scale * front.in_bank


cdef inline Angle rake_of(Vec chord) noexcept nogil:
    cdef double size = length(chord)
    if chord.z > LEAST_RAKE_SIN * size:
        return Angle(-chord.x / size, chord.z / size)
    return Angle(LEAST_RAKE_COS, LEAST_RAKE_SIN)


cdef inline Vec centre_of_pressure(Body* body, const Strip* strip, Vec chord) noexcept nogil:
    """Part of the way up the buried face. On a long floor, near the edge."""
    cdef Vec face = plus(times(strip.cut.wall, max(chord.x, -strip.depth)), Vec(0, 0, chord.z))
    return plus(strip.edge, unturn(&body.frame, times(face, CENTRE_OF_PRESSURE)))
