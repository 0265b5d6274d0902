# Vectors, transforms and boxes.

from libc.math cimport ceil, fabs, floor, sqrt


cdef struct Vec:
    double x, y, z


cdef struct Quaternion:
    double x, y, z, w


cdef struct Pose:
    Vec position  # metres
    Quaternion orientation


cdef struct Frame:
    Vec x, y, z  # the axes; a footprint's may be a little skew
    Vec origin  # cells


cdef struct Box:
    Vec centre, half


cdef inline int round_down(double value) noexcept nogil:
    return <int>floor(value)


cdef inline int round_up(double value) noexcept nogil:
    return <int>ceil(value)


cdef inline int round_nearest(double value) noexcept nogil:
    return round_down(value + 0.5)


cdef inline Vec plus(Vec a, Vec b) noexcept nogil:
    return Vec(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline Vec minus(Vec a, Vec b) noexcept nogil:
    return Vec(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline Vec times(Vec a, double factor) noexcept nogil:
    return Vec(a.x * factor, a.y * factor, a.z * factor)


cdef inline Vec between(Vec a, Vec b, double share) noexcept nogil:
    return plus(a, times(minus(b, a), share))


cdef inline double dot(Vec a, Vec b) noexcept nogil:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Vec cross(Vec a, Vec b) noexcept nogil:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


cdef inline double length(Vec a) noexcept nogil:
    return sqrt(dot(a, a))


cdef inline double level_length(Vec a) noexcept nogil:
    """Horizontal length in cells crossed, a diagonal step counting as one."""
    return max(fabs(a.x), fabs(a.y))


cdef inline Vec absolute(Vec a) noexcept nogil:
    return Vec(fabs(a.x), fabs(a.y), fabs(a.z))


cdef inline Vec centred_in_cell(Vec point) noexcept nogil:
    """On the centre line of its column, at the same height."""
    return Vec(round_down(point.x) + 0.5, round_down(point.y) + 0.5, point.z)


cdef inline Frame translation(Vec offset) noexcept nogil:
    return Frame(Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1), offset)


cdef inline Vec rotate(const Frame* frame, Vec a) noexcept nogil:
    return plus(plus(times(frame.x, a.x), times(frame.y, a.y)), times(frame.z, a.z))


cdef inline Vec unrotate(const Frame* frame, Vec a) noexcept nogil:
    cdef Vec across = cross(frame.y, frame.z)
    cdef Vec scaled = Vec(dot(across, a), dot(cross(frame.z, frame.x), a), dot(cross(frame.x, frame.y), a))
    return times(scaled, 1 / dot(across, frame.x))


cdef inline Vec unturn(const Frame* frame, Vec a) noexcept nogil:
    """A quicker `unrotate`, for a frame that is not skew."""
    return Vec(dot(frame.x, a), dot(frame.y, a), dot(frame.z, a))


cdef inline Vec transform(const Frame* frame, Vec point) noexcept nogil:
    return plus(rotate(frame, point), frame.origin)


cdef inline Frame motion_between(const Frame* start, const Frame* end) noexcept nogil:
    """Takes a point fixed to a body from where it is at `start` to where it is at `end`."""
    cdef Frame motion
    motion.x = rotate(end, unrotate(start, Vec(1, 0, 0)))
    motion.y = rotate(end, unrotate(start, Vec(0, 1, 0)))
    motion.z = rotate(end, unrotate(start, Vec(0, 0, 1)))
    motion.origin = minus(end.origin, rotate(&motion, start.origin))
    return motion


cdef inline Frame transposed(const Frame* frame) noexcept nogil:
    """Its axes become rows: each gives one coordinate of a point, when dotted with it."""
    return Frame(
        Vec(frame.x.x, frame.y.x, frame.z.x),
        Vec(frame.x.y, frame.y.y, frame.z.y),
        Vec(frame.x.z, frame.y.z, frame.z.z),
        frame.origin,
    )


cdef inline Vec upward(const Frame* frame) noexcept nogil:
    """The world's up, seen from the frame. Translation and yaw leave it as it is."""
    return Vec(frame.x.z, frame.y.z, frame.z.z)


cdef inline Box box_around(const Frame* frame, const Box* box) noexcept nogil:
    """The axis-aligned box around a transformed one."""
    cdef Frame spread = Frame(absolute(frame.x), absolute(frame.y), absolute(frame.z), frame.origin)
    return Box(transform(frame, box.centre), rotate(&spread, box.half))


cdef inline Vec corner(const Box* box, int index) noexcept nogil:
    return plus(box.centre, Vec(
        box.half.x if index & 1 else -box.half.x,
        box.half.y if index & 2 else -box.half.y,
        box.half.z if index & 4 else -box.half.z,
    ))


cdef inline double box_gap(const Box* a, const Box* b) noexcept nogil:
    """No more than the distance between the boxes, and negative where they overlap."""
    cdef Vec gap = minus(absolute(minus(a.centre, b.centre)), plus(a.half, b.half))
    return max(gap.x, gap.y, gap.z)


cdef inline double level_gap(const Box* a, const Box* b) noexcept nogil:
    """The same, as seen from above."""
    cdef Vec gap = minus(absolute(minus(a.centre, b.centre)), plus(a.half, b.half))
    return max(gap.x, gap.y)
