"""Find the edges with which a body would cut, if it moved towards any of its four sides.

Each side is divided into strips. A strip takes the edge with the most soil ahead of it, of those that no
steel shields. So the teeth of a bucket count, and its heel counts only backwards.
"""

from libc.math cimport INFINITY, fabs

from .geometry cimport Frame, Vec, between, dot, length, minus, plus, rotate, times, transposed
from .relief cimport QUANTA
from .sounding cimport Sounding, as_placed, reach, sound
from .spring cimport aim, release, set_limits
from .touch cimport STRIPS_A_SIDE, Contact, Edge, Strip

cdef double AT_REST = 0.5  # the share of its weight with which soil presses sideways
cdef double FILM = 1e-3  # cells: the depth of a cut that has backed off out of reach of its face
cdef double NEAR = 1.5  # cells above the soil: an edge may sink this far before it is looked at again


cdef struct Candidate:
    # The best edge in a strip so far.
    Vec point
    Sounding ahead
    double sharpness, score
    double low, high  # the part of the strip that edges near the soil cover


cdef struct Side:
    Vec outwards
    double low, spacing  # of its strips, across it
    Candidate candidates[STRIPS_A_SIDE]


cdef void find_edges(World* world, Body* body) noexcept nogil:
    cdef Side sides[4]
    cdef Frame view = square_view(body)
    cdef Vec* corners = lay_out_sides(world, body, &view, sides)
    cdef double highest = world.summit / <double>QUANTA + NEAR - body.frame.origin.z
    cdef Side* side
    cdef Edge* edge
    cdef Vec wings[2]
    cdef double sharpness
    cdef size_t index
    cdef int turn

    for index in range(body.features.edges.size()):
        edge = &body.features.edges[index]
        if min(corners[edge.ends[0]].z, corners[edge.ends[1]].z) > highest and world.bodies.size() == 1:
            continue
        wings[0], wings[1] = rotate(&view, edge.wings[0]), rotate(&view, edge.wings[1])
        for turn in range(4):
            sharpness = min(exposure(turned(wings[0], turn)), exposure(turned(wings[1], turn)))
            if sharpness > 0:
                offer(world, body, &sides[turn], edge, sharpness, corners, turn)
    for index in range(body.touch.strips.size()):
        side = &sides[index // STRIPS_A_SIDE]
        take(world, body, &body.touch.strips[index], side, &side.candidates[index % STRIPS_A_SIDE])


cdef Frame square_view(Body* body) noexcept nogil:
    """Turn the heading to the nearest that is square to the body. Return the rotation into its axes."""
    cdef Vec axis = rotate(&body.frame, body.features.axes[0])
    cdef Vec before = body.touch.heading, heading
    cdef Frame rows = transposed(&body.frame), view = rows
    if fabs(axis.z) > 0.8:
        axis = rotate(&body.frame, body.features.axes[1])
    heading = times(Vec(axis.x, axis.y, 0), 1 / length(Vec(axis.x, axis.y, 0)))
    for _ in range(3):
        if dot(heading, before) >= 0.7 * length(before):
            break
        heading = Vec(-heading.y, heading.x, 0)
    body.touch.heading = heading
    view.x = plus(times(rows.x, heading.x), times(rows.y, heading.y))
    view.y = minus(times(rows.y, heading.x), times(rows.x, heading.y))
    return transposed(&view)


cdef Vec* lay_out_sides(World* world, Body* body, const Frame* view, Side* sides) noexcept nogil:
    """Return the vertices as the first side sees them: x is ahead, and y across."""
    cdef Vec point, low = Vec(INFINITY, INFINITY, 0), high = Vec(-INFINITY, -INFINITY, 0)
    cdef Vec outwards = body.touch.heading
    cdef double start, end, width
    cdef size_t index
    cdef int turn, strip

    world.scratch.vertices.resize(body.vertices.size())
    for index in range(body.vertices.size()):
        point = world.scratch.vertices[index] = rotate(view, body.vertices[index])
        low.x, high.x = min(low.x, point.x), max(high.x, point.x)
        low.y, high.y = min(low.y, point.y), max(high.y, point.y)
    for turn in range(4):
        start, end = turned(low, turn).y, turned(high, turn).y
        width = max(fabs(end - start), world.material.thinnest)
        sides[turn].low, sides[turn].spacing = (start + end - width) / 2, width / STRIPS_A_SIDE
        sides[turn].outwards, outwards = outwards, Vec(-outwards.y, outwards.x, 0)
        for strip in range(STRIPS_A_SIDE):
            sides[turn].candidates[strip].score = sides[turn].candidates[strip].high = -INFINITY
            sides[turn].candidates[strip].low = INFINITY
    return world.scratch.vertices.data()


cdef inline Vec turned(Vec a, int turn) noexcept nogil:
    """As another side sees it."""
    if turn & 1:
        a = Vec(a.y, -a.x, a.z)
    return Vec(-a.x, -a.y, a.z) if turn & 2 else a


cdef inline double exposure(Vec wing) noexcept nogil:
    """0 for an edge behind a face that rises ahead at under 30°, which presses instead. 1 from 60° on."""
    cdef double size = fabs(wing.x) + fabs(wing.z)
    return 1 if size < 0.1 else min(0.5 - 1.866 * (wing.x - wing.z) / size, 1)


cdef inline void offer(
    World* world, Body* body, Side* side, const Edge* edge, double sharpness, const Vec* corners, int turn
) noexcept nogil:
    """To each strip that the edge crosses. One that is seen end on is as wide as the thinnest steel."""
    cdef Vec start = body.vertices[edge.ends[0]], end = body.vertices[edge.ends[1]], point
    cdef Vec a = turned(corners[edge.ends[0]], turn), b = turned(corners[edge.ends[1]], turn)
    cdef double low, high, score, thinnest = world.material.thinnest
    cdef Candidate* best
    cdef Sounding ahead
    cdef int strip
    if a.y > b.y:
        start, end, a, b = end, start, b, a
    if b.y - a.y < thinnest:
        start = end = start if a.x - a.z > b.x - b.z else end
        a.y, b.y = (a.y + b.y - thinnest) / 2, (a.y + b.y + thinnest) / 2

    for strip in range(strip_at(side, a.y), strip_at(side, b.y) + 1):
        low = max(a.y, side.low + strip * side.spacing)
        high = min(b.y, side.low + (strip + 1) * side.spacing)
        point = between(start, end, ((low + high) / 2 - a.y) / (b.y - a.y))
        ahead = sound(world, body, plus(as_placed(body, point), times(side.outwards, reach())))
        if high - low < 1e-6 or (ahead.surface < -NEAR and not ahead.is_lidded):  # as a lip is by a tooth
            continue
        best = &side.candidates[strip]
        best.low, best.high = min(best.low, low), max(best.high, high)
        # Of two that are as deep, the wider stands for the strip.
        score = min(ahead.surface, ahead.surface * sharpness) + (high - low) / side.spacing / 4
        if score > best.score:
            best.point, best.ahead, best.sharpness, best.score = point, ahead, sharpness, score


cdef inline int strip_at(const Side* side, double across) noexcept nogil:
    return <int>min(max((across - side.low) / side.spacing, 0), STRIPS_A_SIDE - 1)


cdef inline void take(
    World* world, Body* body, Strip* strip, const Side* side, const Candidate* best
) noexcept nogil:
    """A cut that is squeezed keeps its limit until its wedge is measured again."""
    cdef Contact* cut = &strip.cut
    cdef Vec lever = minus(cut.point, strip.edge) if strip.depth > 0 else Vec(0, 0, 0), edge
    strip.width = strip.depth = strip.is_measured = 0
    if best.score > -NEAR:
        edge = as_placed(body, best.point)
        strip.edge, strip.width = best.point, (best.high - best.low) * best.sharpness
        strip.depth, strip.level = best.ahead.surface, best.ahead.surface + edge.z
    if cut.squeeze < 0 and strip.width:
        if not stands_at(world, body, plus(edge, times(side.outwards, reach() - cut.squeeze))):
            cut.squeeze = 0  # soil has slid into the gap
        elif strip.depth <= 0:
            strip.depth = FILM
    if strip.depth <= 0:
        strip.failure = 0
        release(cut)
        return
    cut.point, cut.wall, cut.owner = plus(strip.edge, lever), side.outwards, best.ahead.owner
    aim(strip)
    set_limits(
        &world.material, cut, cut.limit if cut.squeeze > 0 else 0,
        AT_REST * world.material.loose.weight * strip.width * strip.depth * strip.depth / 2,
    )


cdef inline bint stands_at(World* world, Body* body, Vec point) noexcept nogil:
    return 0 < sound(world, body, point).bank * QUANTA < world.material.critical_height
