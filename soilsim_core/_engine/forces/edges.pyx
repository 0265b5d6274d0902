"""Find the edges with which a body would cut, if it moved towards any of its four sides.

Each side is divided into lanes about a cell wide. A lane takes the edge with the most soil ahead of it, of
those that no steel shields. So the teeth of a bucket count, and its heel counts only backwards. A strip
then stands for its lanes, and is as wide as the soil that they meet.
"""

from libc.math cimport INFINITY, ceil, fabs
from libc.stdint cimport int64_t

from ..base.geometry cimport (
    Frame, Vec, between, dot, length, minus, plus, rotate, round_down, times, transform, transposed, upward,
)
from ..base.material cimport Material
from ..base.relief cimport QUANTA
from ..data.contacts cimport STRIPS_A_SIDE, Contact, Strip
from ..data.shape cimport Edge
from ..data.strata cimport material_at
from ..data.world cimport active_bodies
from .constants cimport (
    AT_REST, CENTRE_OF_PRESSURE, DEPTH_TIE, FILM, FULL_LANE, NEAR_EDGE, PROBE_REACH, SAME_FRONT, TAN_15,
    UPRIGHT, WIDEST_LANE,
)
from .probe cimport Probe, as_placed, is_capped, probe_soil
from .spring cimport aim, release, set_limits

cdef enum:
    MOST_LANES = 16  # in a strip


cdef struct Candidate:
    # The best edge in a lane so far.
    Vec point
    Probe ahead
    double height, sharpness, score, width
    double low, high  # the part of the lane that edges near the soil cover


cdef struct Side:
    Vec outwards
    double low, spacing  # of its lanes, across it
    int lanes  # in each strip
    Candidate candidates[STRIPS_A_SIDE * MOST_LANES]


cdef void find_edges(World* world, Body* body) noexcept nogil:
    cdef Side sides[4]
    cdef Frame view = square_view(body)
    cdef Vec* corners = lay_out_sides(world, body, &view, sides)
    cdef double highest = world.ground.summit / <double>QUANTA + NEAR_EDGE - body.frame.origin.z
    cdef bint is_alone = active_bodies(world).count == 1
    cdef Side* side
    cdef Candidate* lanes
    cdef Edge* edge
    cdef Vec wings[2]
    cdef double sharpness
    cdef size_t index
    cdef int turn

    for index in range(body.shape.edges.size()):
        edge = &body.shape.edges[index]
        if min(corners[edge.ends[0]].z, corners[edge.ends[1]].z) > highest and is_alone:
            continue
        wings[0], wings[1] = rotate(&view, edge.wings[0]), rotate(&view, edge.wings[1])
        for turn in range(4):
            sharpness = min(exposure(turned(wings[0], turn)), exposure(turned(wings[1], turn)))
            if sharpness > 0:
                offer_edge(world, body, &sides[turn], edge, sharpness, corners, turn)
    for index in range(body.contacts.strips.size()):
        side = &sides[index // STRIPS_A_SIDE]
        lanes = &side.candidates[index % STRIPS_A_SIDE * side.lanes]
        assign_strip(world, body, &body.contacts.strips[index], side, merged(lanes, side.lanes))


cdef Frame square_view(Body* body) noexcept nogil:
    """Turn the heading to the nearest that is square to the body. Return the rotation into its axes."""
    cdef Vec axis = rotate(&body.frame, body.shape.axes[0])
    cdef Vec before = body.contacts.heading, heading
    cdef Frame rows = transposed(&body.frame), view = rows
    if fabs(axis.z) > UPRIGHT:
        axis = rotate(&body.frame, body.shape.axes[1])
    heading = times(Vec(axis.x, axis.y, 0), 1 / length(Vec(axis.x, axis.y, 0)))
    for _ in range(3):
        if dot(heading, before) >= 0.7 * length(before):
            break
        heading = Vec(-heading.y, heading.x, 0)
    body.contacts.heading = heading
    view.x = plus(times(rows.x, heading.x), times(rows.y, heading.y))
    view.y = minus(times(rows.y, heading.x), times(rows.x, heading.y))
    return transposed(&view)


cdef Vec* lay_out_sides(World* world, Body* body, const Frame* view, Side* sides) noexcept nogil:
    """Return the vertices as the first side sees them: x is ahead, and y across."""
    cdef Vec point, low = Vec(INFINITY, INFINITY, 0), high = Vec(-INFINITY, -INFINITY, 0)
    cdef Vec outwards = body.contacts.heading
    cdef double start, end, width
    cdef size_t index
    cdef Side* side
    cdef int turn, lane

    world.scratch.vertices.resize(body.shape.vertices.size())
    for index in range(body.shape.vertices.size()):
        point = world.scratch.vertices[index] = rotate(view, body.shape.vertices[index])
        low.x, high.x = min(low.x, point.x), max(high.x, point.x)
        low.y, high.y = min(low.y, point.y), max(high.y, point.y)
    for turn in range(4):
        start, end = turned(low, turn).y, turned(high, turn).y
        width = max(fabs(end - start), world.material.thinnest)
        side = &sides[turn]
        side.lanes = min(<int>ceil(width / STRIPS_A_SIDE / WIDEST_LANE), MOST_LANES)
        side.low, side.spacing = (start + end - width) / 2, width / (STRIPS_A_SIDE * side.lanes)
        side.outwards, outwards = outwards, Vec(-outwards.y, outwards.x, 0)
        for lane in range(STRIPS_A_SIDE * side.lanes):
            side.candidates[lane].score = side.candidates[lane].high = -INFINITY
            side.candidates[lane].low = INFINITY
    return world.scratch.vertices.data()


cdef inline Vec turned(Vec a, int turn) noexcept nogil:
    """As another side sees it."""
    if turn & 1:
        a = Vec(a.y, -a.x, a.z)
    return Vec(-a.x, -a.y, a.z) if turn & 2 else a


cdef inline double exposure(Vec wing) noexcept nogil:
    """0 for an edge behind a face that rises ahead at under 30°, which presses instead. 1 from 60° on.

    It is 1 too for an edge above a face that falls back at up to 60°, and 0 at the top of an upright one.
    """
    cdef double size = fabs(wing.x) + fabs(wing.z)
    if size < 0.1:
        return 1
    if wing.z < 0:
        return min(-wing.x / size / (1 - TAN_15) * 2, 1)
    return min(0.5 + (wing.z - wing.x) / size / (2 * TAN_15), 1)


cdef inline void offer_edge(
    World* world, Body* body, Side* side, const Edge* edge, double sharpness, const Vec* corners, int turn
) noexcept nogil:
    """To each lane that the edge crosses. One that is seen end on is as wide as the thinnest steel."""
    cdef Vec start = body.shape.vertices[edge.ends[0]], end = body.shape.vertices[edge.ends[1]]
    cdef Vec a = turned(corners[edge.ends[0]], turn), b = turned(corners[edge.ends[1]], turn)
    cdef double low, high, share, score, thinnest = world.material.thinnest
    cdef Candidate* best
    cdef Vec placed, probed
    cdef Probe ahead
    cdef int lane
    if a.y > b.y:
        start, end, a, b = end, start, b, a
    if b.y - a.y < thinnest:
        start = end = start if a.x - a.z > b.x - b.z else end
        a.y, b.y = (a.y + b.y - thinnest) / 2, (a.y + b.y + thinnest) / 2

    cdef Vec first = as_placed(body, start), way = minus(as_placed(body, end), first)
    cdef double per_width = 1 / (b.y - a.y), tie = DEPTH_TIE / side.spacing
    for lane in range(lane_at(side, a.y), lane_at(side, b.y) + 1):
        low = max(a.y, side.low + lane * side.spacing)
        high = min(b.y, side.low + (lane + 1) * side.spacing)
        share = ((low + high) / 2 - a.y) * per_width
        placed = plus(first, times(way, share))
        probed = plus(placed, times(side.outwards, PROBE_REACH))
        ahead = probe_soil(world, body, probed)
        # Soil may be low only because steel caps it, as a tooth does ahead of a lip.
        if high - low < 1e-6 or (ahead.surface < -NEAR_EDGE and not is_capped(world, body, probed)):
            continue
        best = &side.candidates[lane]
        best.low, best.high = min(best.low, low), max(best.high, high)
        # Of two that are as deep, the wider stands for the lane.
        score = min(ahead.surface, ahead.surface * sharpness) + (high - low) * tie
        if score > best.score:
            best.point, best.height = between(start, end, share), placed.z
            best.ahead, best.sharpness, best.score = ahead, sharpness, score


cdef inline int lane_at(const Side* side, double across) noexcept nogil:
    return <int>min(max((across - side.low) / side.spacing, 0), STRIPS_A_SIDE * side.lanes - 1)


cdef inline const Candidate* merged(Candidate* lanes, int count) noexcept nogil:
    """One of the deep lanes, given the width of all. A shallow lane adds in proportion."""
    cdef double deepest = -INFINITY, width = 0, share
    cdef Candidate* deep[MOST_LANES]
    cdef int lane, found = 0
    for lane in range(count):
        deepest = max(deepest, lanes[lane].score)
    if deepest <= -NEAR_EDGE:
        return lanes
    cdef double enough = min(FULL_LANE * deepest, deepest - DEPTH_TIE)
    cdef double low = INFINITY, high = -INFINITY
    for lane in range(count):
        if lanes[lane].score >= min(SAME_FRONT * deepest, enough):
            low, high = min(low, lanes[lane].low), max(high, lanes[lane].high)
        if lanes[lane].score >= enough:
            deep[found], share = &lanes[lane], 1
            found += 1
        elif lanes[lane].score > 0 and lanes[lane].ahead.surface > 0:
            share = min(lanes[lane].ahead.surface / enough, 1)
        else:
            continue
        width += share * (lanes[lane].high - lanes[lane].low) * lanes[lane].sharpness
    cdef Candidate* chosen = lowest_of(deep, found)
    chosen.width, chosen.low, chosen.high = width, low, high
    return chosen


cdef inline Candidate* lowest_of(Candidate** lanes, int count) noexcept nogil:
    """The steel decides, since a choice by the wavering heap would flit between a tooth and the lip."""
    cdef Candidate* chosen = lanes[count // 2]
    cdef int lane
    for lane in range(count):
        if lanes[lane].height < chosen.height - DEPTH_TIE:
            chosen = lanes[lane]
    return chosen


cdef inline void assign_strip(
    World* world, Body* body, Strip* strip, const Side* side, const Candidate* best
) noexcept nogil:
    """A cut that is squeezed keeps its limit until its wedge is measured again."""
    cdef Contact* cut = &strip.cut
    cdef Vec lever = minus(cut.point, strip.edge), edge
    if not (strip.is_measured and strip.depth > 0):
        strip.faced = 0 if strip.depth <= 0 and is_advancing(body, best.point, side.outwards) else -1
    strip.entered = max(strip.entered + advance_of(body, strip), 0) if strip.depth > 0 else 0
    strip.held = cut.limit * max(cut.squeeze, 0) / world.material.give
    strip.width = strip.depth = strip.is_measured = 0
    if best.score > -NEAR_EDGE:
        edge = as_placed(body, best.point)
        strip.edge, strip.width, strip.low, strip.high = best.point, best.width, best.low, best.high
        strip.depth, strip.level = best.ahead.surface, best.ahead.surface + edge.z
    if cut.squeeze < 0 and strip.width:
        if not stands_at(world, body, plus(edge, times(side.outwards, PROBE_REACH - cut.squeeze))):
            cut.squeeze = 0  # soil has slid into the gap
        elif strip.depth <= 0:
            strip.depth = FILM
    if strip.depth <= 0:
        strip.failure = strip.jam = 0
        release(cut)
        return
    if cut.squeeze <= 0:
        lever = times(upward(&body.frame), CENTRE_OF_PRESSURE * min(strip.depth, body.shape.length))
    cut.point, cut.wall, cut.owner = plus(strip.edge, lever), side.outwards, best.ahead.owner
    aim(strip)
    set_limits(
        &world.material, cut, cut.limit if cut.squeeze > 0 else 0,
        AT_REST * world.material.loose.weight * strip.width * strip.depth * strip.depth / 2,
    )


cdef inline double advance_of(Body* body, const Strip* strip) noexcept nogil:
    """On the lattice, since the contacts were last found."""
    cdef Vec before = transform(&body.contacts.placed, strip.edge)
    return dot(minus(transform(&body.footprint.frame, strip.edge), before), strip.cut.wall)


cdef inline bint is_advancing(Body* body, Vec point, Vec outwards) noexcept nogil:
    cdef Vec move = minus(transform(&body.frame, point), transform(&body.last_frame, point))
    return dot(move, outwards) > max(-move.z, 0)


cdef inline bint stands_at(World* world, Body* body, Vec point) noexcept nogil:
    cdef int i = round_down(point.x), j = round_down(point.y)
    cdef const Material* soil = material_at(world, i, j, <int64_t>(point.z * QUANTA) + 2)
    return 0 < probe_soil(world, body, point).bank * QUANTA < soil.critical_height
