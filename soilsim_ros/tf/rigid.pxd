# Points and rigid transforms, as the compiled modules hold them. Python sees a Rigid as a Transform.

from libc.math cimport acos, copysign, fabs, sin, sqrt


cdef struct Point:
    double x, y, z


cdef struct Rigid:
    # Takes a child frame's coordinates to its parent's: a unit quaternion, then a translation.
    double x, y, z, qx, qy, qz, qw


cdef inline Point between(Point start, Point end) noexcept:
    return Point(end.x - start.x, end.y - start.y, end.z - start.z)


cdef inline double dot(Point a, Point b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline double length(Point a) noexcept:
    return sqrt(dot(a, a))


cdef inline Rigid identity() noexcept:
    return Rigid(0, 0, 0, 0, 0, 0, 1)


cdef inline Point origin_of(Rigid a) noexcept:
    return Point(a.x, a.y, a.z)


cdef inline bint are_equal(Rigid a, Rigid b) noexcept:
    return (
        a.x == b.x and a.y == b.y and a.z == b.z
        and a.qx == b.qx and a.qy == b.qy and a.qz == b.qz and a.qw == b.qw
    )


cdef inline double half_angle_cosine(Rigid a, Rigid b) noexcept:
    """Of the turn from one to the other. Its sign is that of their quaternions."""
    return a.qx * b.qx + a.qy * b.qy + a.qz * b.qz + a.qw * b.qw


cdef inline Point applied(Rigid a, Point p) noexcept:
    """A point of the child frame, in the parent frame."""
    cdef Point t = Point(
        2 * (a.qy * p.z - a.qz * p.y), 2 * (a.qz * p.x - a.qx * p.z), 2 * (a.qx * p.y - a.qy * p.x)
    )
    return Point(
        a.x + p.x + a.qw * t.x + a.qy * t.z - a.qz * t.y,
        a.y + p.y + a.qw * t.y + a.qz * t.x - a.qx * t.z,
        a.z + p.z + a.qw * t.z + a.qx * t.y - a.qy * t.x,
    )


cdef inline Rigid composed(Rigid a, Rigid b) noexcept:
    """First `b`, and then `a`."""
    cdef Point origin = applied(a, origin_of(b))
    return Rigid(
        origin.x,
        origin.y,
        origin.z,
        a.qw * b.qx + a.qx * b.qw + a.qy * b.qz - a.qz * b.qy,
        a.qw * b.qy - a.qx * b.qz + a.qy * b.qw + a.qz * b.qx,
        a.qw * b.qz + a.qx * b.qy - a.qy * b.qx + a.qz * b.qw,
        a.qw * b.qw - a.qx * b.qx - a.qy * b.qy - a.qz * b.qz,
    )


cdef inline Rigid inverted(Rigid a) noexcept:
    cdef Point origin = applied(Rigid(0, 0, 0, -a.qx, -a.qy, -a.qz, a.qw), Point(-a.x, -a.y, -a.z))
    return Rigid(origin.x, origin.y, origin.z, -a.qx, -a.qy, -a.qz, a.qw)


cdef inline Rigid interpolated(Rigid a, Rigid b, double fraction) noexcept:
    """Part of the way from `a` to `b`, along a straight line and the shortest rotation."""
    cdef double cosine = half_angle_cosine(a, b), angle = acos(min(fabs(cosine), 1.0))
    cdef double keep = 1 - fraction, take = fraction
    if angle > 1e-6:  # below that, a straight line is as good as the arc
        keep, take = sin(keep * angle) / sin(angle), sin(take * angle) / sin(angle)
    take = copysign(take, cosine)
    return Rigid(
        a.x + fraction * (b.x - a.x),
        a.y + fraction * (b.y - a.y),
        a.z + fraction * (b.z - a.z),
        keep * a.qx + take * b.qx,
        keep * a.qy + take * b.qy,
        keep * a.qz + take * b.qz,
        keep * a.qw + take * b.qw,
    )


cdef inline double furthest_move(Rigid start, Rigid end, double radius) noexcept:
    """A bound on how far a point within `radius` of the child's origin moves."""
    cdef double cosine = half_angle_cosine(start, end)
    cdef double chord = 2 * sqrt(max(1 - cosine * cosine, 0.0))
    return length(between(origin_of(start), origin_of(end))) + radius * chord
