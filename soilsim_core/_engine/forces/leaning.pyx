"""Let a body that stands still feel a heap that is poured or pushed against it.

The heap squeezes its cuts, as its own advance would. Only a change that the body has not made does that, so
it cannot get work out of the soil that no other has put in.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memcmp

from ..base.geometry cimport Frame, Vec, dot, minus, plus, rotate, times
from ..data.body cimport Group
from ..data.contacts cimport STRIPS, Strip
from ..data.world cimport active_bodies
from .constants cimport THRUST_REACH
from .spring cimport force_from
from .wedge cimport measure_wedges


cdef void lean_on(World* world, Body* body) noexcept nogil:
    """Once every body's contacts have been found."""
    cdef bint has_moved = memcmp(&body.contacts.placed, &body.footprint.frame, sizeof(Frame)) != 0
    cdef double rises[STRIPS]
    cdef double lean
    cdef uint32_t unmeasured = 0
    cdef Strip* strip
    cdef int index
    body.contacts.placed = body.footprint.frame
    for index in range(STRIPS):
        strip = &body.contacts.strips[index]
        lean = strip.cut.at_rest + thrust_on(world, body, strip) if strip.depth > 0 else 0
        rises[index], strip.lean = lean - strip.lean, lean
        unmeasured |= <uint32_t>(strip.depth > 0 and rises[index] > 0 and not strip.is_measured) << index
    if has_moved:
        return
    measure_wedges(world, body, unmeasured)
    for index in range(STRIPS):
        strip = &body.contacts.strips[index]
        if strip.cut.limit and (rises[index] > 0 or strip.cut.squeeze > 0):
            lean = min(max(strip.held + rises[index], 0), strip.cut.limit)
            strip.lean += lean - strip.held - rises[index]  # what it could not bear is not taken off later
            strip.cut.squeeze = world.material.give * lean / strip.cut.limit


cdef inline double thrust_on(World* world, Body* body, const Strip* strip) noexcept nogil:
    """Of the other bodies' cuts that face it from near by."""
    cdef Group near = active_bodies(world)
    cdef Body* other
    cdef Strip* theirs
    cdef double thrust = 0
    cdef size_t index
    for other in near.bodies[:near.count]:
        for index in range(0 if other == body else other.contacts.strips.size()):
            theirs = &other.contacts.strips[index]
            if theirs.cut.squeeze > 0 and dot(theirs.cut.wall, strip.cut.wall) < -0.5:
                thrust += share_borne(body, strip, other, theirs) * max(
                    dot(force_from(&world.material, &theirs.cut), strip.cut.wall), 0
                )
    return thrust


cdef inline double share_borne(
    const Body* body, const Strip* strip, const Body* other, const Strip* theirs
) noexcept nogil:
    """By how much of their width it faces. It fades over the outer half of the reach."""
    cdef Vec outwards = strip.cut.wall, way = minus(middle_of(other, theirs), middle_of(body, strip))
    cdef double ahead = dot(way, outwards), aside = outwards.x * way.y - outwards.y * way.x
    cdef double half = (strip.high - strip.low) / 2, their_half = (theirs.high - theirs.low) / 2
    cdef double facing = min(aside + their_half, half) - max(aside - their_half, -half)
    if ahead < 0 or facing <= 0 or way.z > strip.depth or -way.z > theirs.depth:
        return 0
    cdef double nearness = 1 - ahead / (THRUST_REACH * (strip.depth + theirs.depth))
    return facing / (2 * their_half) * min(max(2 * nearness, 0), 1)


cdef inline Vec middle_of(const Body* body, const Strip* strip) noexcept nogil:
    cdef Vec arm = rotate(&body.frame, strip.edge), across = Vec(-strip.cut.wall.y, strip.cut.wall.x, 0)
    return plus(plus(body.frame.origin, arm), times(across, (strip.low + strip.high) / 2 - dot(arm, across)))
