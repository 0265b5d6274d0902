# Strain one contact of a body as the body moves.

from ..base.geometry cimport Frame, Vec, dot, length, minus, motion_between, transform, upward
from ..base.material cimport Material
from ..data.body cimport Body
from ..data.contacts cimport Contact, Strip
from ..data.world cimport World
from .constants cimport WIDEST_GAP
from .spring cimport aim, along_wall, release, strain


cdef inline Frame difference(const Frame* end, const Frame* start) noexcept nogil:
    """Takes a point of a body to the way that it has moved."""
    return Frame(
        minus(end.x, start.x), minus(end.y, start.y), minus(end.z, start.z), minus(end.origin, start.origin)
    )


cdef inline Vec move_of(World* world, Body* body, const Frame* motion, const Contact* contact) noexcept nogil:
    """Against the soil, which may be riding on another body."""
    cdef Vec move = transform(motion, contact.point), point
    cdef Frame undo
    if contact.owner < 0:
        return move
    undo = motion_between(&world.bodies[contact.owner].frame, &world.bodies[contact.owner].last_frame)
    point = transform(&body.frame, contact.point)
    return minus(move, minus(point, transform(&undo, point)))


cdef inline double edge_height(const Body* body, const Strip* strip) noexcept nogil:
    return dot(upward(&body.frame), strip.edge) + body.frame.origin.z


cdef inline double advance_cut(
    const Material* material, Strip* strip, Vec move, double height
) noexcept nogil:
    """Return the work. `height` is that of its edge after the move."""
    cdef Contact* cut = &strip.cut
    cdef double advance = dot(move, cut.normal), work = 0
    if strip.failure < 1 and advance > 0:
        advance = fail_wedge(material, strip, move, advance)
    if cut.limit or cut.at_rest:
        work = strain(material, cut, move, advance, 1)
    if cut.squeeze < 0:  # a gap is only where it was made
        cut.squeeze = min(max(cut.squeeze, -WIDEST_GAP) + length(along_wall(cut, move)), 0)
    if move.z > 0:
        ease_rising_cut(strip, strip.level - height)
    return work


cdef inline double fail_wedge(
    const Material* material, Strip* strip, Vec move, double advance
) noexcept nogil:
    """Turn the cut as its wedge starts to slide, and return the advance along that turning normal."""
    cdef double scale = 2 / (material.give * dot(strip.cut.normal, strip.cut.wall))
    cdef double start = strip.cut.squeeze * scale - 1, end = start + advance * scale, before = strip.failure
    if end <= before:
        return advance
    strip.failure = min(end, 1)
    aim(strip)
    cdef double turned = end - (max(start, before) + strip.failure) / 2
    return advance + (dot(move, strip.cut.normal) - advance) * min(turned / (end - start), 1)


cdef inline void ease_rising_cut(Strip* strip, double left) noexcept nogil:
    """A rising edge is out of the soil when it reaches the surface, and not only at its next sub-step."""
    if left <= 0:
        strip.depth = strip.failure = 0
        release(&strip.cut)
    elif left < strip.depth:
        strip.cut.limit *= left / strip.depth
        strip.cut.at_rest *= left / strip.depth
        strip.depth = left
