"""Choose the frame in which a tilted body is placed on its own lattice.

Turning the lattice resamples the load, which spreads it, and a load that was spread at every rock would drain
away. So the columns lean with the body, and only rise and sink, by as much as makes soil slide as it truly
would. Once they lean too far they are turned, and then only part of the way, so that they come to stand in
the middle of any rocking.
"""

from libc.math cimport atan2, cos, sin, tan

from ..base.constants cimport MOST_SKEW_IN_AIR
from ..base.geometry cimport (
    Vec, cross, dot, length, minus, motion_between, plus, rotate, times, transform, transposed, upward,
)
from ..base.relief cimport QUANTA

cdef extern from *:
    # Radians by which the columns of a load may lean. Rocking by nearly this much either way never resamples
    # it. With more, the steel is placed less truly.
    const double MOST_LEAN "0.55"
    # Rise over run of the steepest repose that leaning columns allow for in full. With more, floors are
    # skewed until they count as walls.
    const double STEEPEST_LEANING_REPOSE "1.0"


cdef Frame tilted_frame(World* world, Body* body, bint aligns) noexcept nogil:
    """About its centre. If it `aligns`, or has jumped to a far tilt, the columns are stood upright."""
    cdef Frame rows = transposed(&body.footprint.frame), frame
    cdef Vec centre = body.shape.box.centre, up = upward(&body.frame)
    cdef double lean = angle_between(axis_of(&rows), up)
    if aligns or lean > MOST_LEAN + MOST_SKEW_IN_AIR:
        frame = least_yawed(body)
    else:
        if lean > MOST_LEAN:
            turn_towards(&rows, up, MOST_SKEW_IN_AIR)
        rows.z = skewed_height(axis_of(&rows), up, min(world.slopes.repose / QUANTA, STEEPEST_LEANING_REPOSE))
        frame = transposed(&rows)
    frame.origin = minus(transform(&body.footprint.frame, centre), rotate(&frame, centre))
    return frame


cdef double lean_of(const Footprint* footprint) noexcept nogil:
    """Of its columns, in radians."""
    cdef Frame rows = transposed(&footprint.frame)
    return angle_between(axis_of(&rows), footprint.up)


cdef inline Vec axis_of(const Frame* rows) noexcept nogil:
    """The way that the columns run, in the body's frame."""
    return unit(cross(rows.x, rows.y))


cdef inline Vec unit(Vec way) noexcept nogil:
    return times(way, 1 / length(way))


cdef inline double angle_between(Vec a, Vec b) noexcept nogil:
    return atan2(length(cross(a, b)), dot(a, b))


cdef inline Vec across(Vec axis, Vec way) noexcept nogil:
    """The part of `way` at right angles to an axis of unit length."""
    return minus(way, times(axis, dot(way, axis)))


cdef Vec skewed_height(Vec axis, Vec up, double repose) noexcept nogil:
    """The row that gives heights. A slope that truly lies at repose, facing downhill, does so in these too.

    Lengths along the axis are kept, and so are volumes.
    """
    cdef Vec uphill = across(axis, up)
    cdef double cosine = dot(axis, up), sine = length(uphill)
    # tan(repose) - tan(repose - lean), over the sine of the lean
    return plus(axis, times(uphill, (1 + repose * repose) / (cosine + repose * sine)))


cdef void turn_towards(Frame* rows, Vec up, double angle) noexcept nogil:
    """Turn the columns by the shortest way. The rows that give a point's column are squared up, too."""
    cdef Vec axis = axis_of(rows)
    cdef Vec turned = unit(plus(axis, times(unit(across(axis, up)), tan(angle))))
    rows.x = unit(minus(rows.x, times(plus(axis, turned), dot(rows.x, turned) / (1 + cos(angle)))))
    rows.y = cross(turned, rows.x)


cdef Frame least_yawed(Body* body) noexcept nogil:
    """The body's true axes, swung as near to its footprint's as they go."""
    cdef Frame motion = motion_between(&body.frame, &body.footprint.frame), yaw
    cdef double angle = atan2(motion.x.y - motion.y.x, motion.x.x + motion.y.y)
    yaw = Frame(Vec(cos(angle), sin(angle), 0), Vec(-sin(angle), cos(angle), 0), Vec(0, 0, 1), Vec(0, 0, 0))
    return Frame(
        rotate(&yaw, body.frame.x), rotate(&yaw, body.frame.y), rotate(&yaw, body.frame.z), Vec(0, 0, 0)
    )
