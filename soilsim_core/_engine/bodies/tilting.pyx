"""Choose the frame in which a tilted body is placed on its own lattice.

Turning the lattice resamples the load, which spreads it, and a load that was spread at every rock would drain
away. So the columns lean with the body, and only rise and sink, by as much as makes soil slide as it truly
would. Once they lean too far they are turned, and then only part of the way, so that they come to stand in
the middle of any rocking.
"""

from libc.math cimport atan2, cos, sin

from ..base.constants cimport MOST_LEAN, MOST_SKEW_IN_AIR, STEEPEST_LEANING_REPOSE, TILT_LIMIT
from ..base.geometry cimport (
    cross, dot, length, minus, motion_between, plus, rotate, round_down, times, transform, transposed, upward,
)
from ..base.relief cimport QUANTA
from ..data.footprint cimport column_axis


cdef Tilt choose_tilt(World* world, Body* body, bint aligns) noexcept nogil:
    """About its centre. If it `aligns`, or has jumped to a far tilt, the columns are stood upright."""
    cdef Frame rows = transposed(&body.footprint.frame), frame
    cdef Vec centre = body.shape.box.centre, axis = column_axis(&body.footprint.frame)
    cdef Vec up = upward(&body.frame)
    if aligns or angle_between(axis, up) > MOST_LEAN + MOST_SKEW_IN_AIR:
        frame = least_yawed(body)
    else:
        up = in_whole_steps(body.footprint.up, up)
        if angle_between(axis, up) > MOST_LEAN:
            axis = turn_columns(&rows, axis, towards(axis, up, MOST_SKEW_IN_AIR))
        rows.z = skewed_height(axis, up, min(world.slopes.repose / QUANTA, STEEPEST_LEANING_REPOSE))
        frame = transposed(&rows)
    frame.origin = minus(transform(&body.footprint.frame, centre), rotate(&frame, centre))
    return Tilt(frame, up)


cdef Vec in_whole_steps(Vec start, Vec end) noexcept nogil:
    """So that each rock settles the load at the same tilts, whenever its sub-steps happen to fall."""
    cdef int steps = round_down(angle_between(start, end) / TILT_LIMIT + 0.02)  # one may fall just short
    return towards(start, end, steps * TILT_LIMIT) if steps else end


cdef double lean_of(const Footprint* footprint) noexcept nogil:
    """Of its columns, in radians."""
    return angle_between(column_axis(&footprint.frame), footprint.up)


cdef inline Vec unit(Vec way) noexcept nogil:
    return times(way, 1 / length(way))


cdef inline double angle_between(Vec a, Vec b) noexcept nogil:
    return atan2(length(cross(a, b)), dot(a, b))


cdef inline Vec across(Vec axis, Vec way) noexcept nogil:
    """The part of `way` at right angles to an axis of unit length."""
    return minus(way, times(axis, dot(way, axis)))


cdef inline Vec towards(Vec start, Vec end, double angle) noexcept nogil:
    return unit(plus(times(start, cos(angle)), times(unit(across(start, end)), sin(angle))))


cdef Vec skewed_height(Vec axis, Vec up, double repose) noexcept nogil:
    """The row that gives heights. A slope that truly lies at repose, facing downhill, does so in these too.

    Lengths along the axis are kept, and so are volumes.
    """
    cdef Vec uphill = across(axis, up)
    cdef double cosine = dot(axis, up), sine = length(uphill)
    # tan(repose) - tan(repose - lean), over the sine of the lean
    return plus(axis, times(uphill, (1 + repose * repose) / (cosine + repose * sine)))


cdef Vec turn_columns(Frame* rows, Vec axis, Vec turned) noexcept nogil:
    """By the shortest way, to an axis that is returned. The first two rows are squared up as well."""
    rows.x = unit(minus(rows.x, times(plus(axis, turned), dot(rows.x, turned) / (1 + dot(axis, turned)))))
    rows.y = cross(turned, rows.x)
    return turned


cdef Frame least_yawed(Body* body) noexcept nogil:
    """The body's true axes, swung as near to its footprint's as they go."""
    cdef Frame motion = motion_between(&body.frame, &body.footprint.frame), yaw
    cdef double angle = atan2(motion.x.y - motion.y.x, motion.x.x + motion.y.y)
    yaw = Frame(Vec(cos(angle), sin(angle), 0), Vec(-sin(angle), cos(angle), 0), Vec(0, 0, 1), Vec(0, 0, 0))
    return Frame(
        rotate(&yaw, body.frame.x), rotate(&yaw, body.frame.y), rotate(&yaw, body.frame.z), Vec(0, 0, 0)
    )
