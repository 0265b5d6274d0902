# A ray, and the part of it that is in a box. In every frame, `t` counts metres along the ray.

from libc.math cimport copysign, fabs

from ..base.geometry cimport Vec, plus, times


cdef struct Ray:
    Vec origin, direction
    Vec inverse  # of each part of the direction; huge in place of infinite, so that no NaN comes of it


cdef struct Span:
    # What is left of a ray. Each hit brings its end nearer.
    double start, end


cdef struct Bounds:
    Vec low, high


cdef inline Ray ray_of(Vec origin, Vec direction) noexcept nogil:
    return Ray(origin, direction, Vec(inverse(direction.x), inverse(direction.y), inverse(direction.z)))


cdef inline double inverse(double value) noexcept nogil:
    return 1 / value if fabs(value) > 1e-100 else copysign(1e100, value + 0.0)


cdef inline Vec point_on(const Ray* ray, double t) noexcept nogil:
    return plus(ray.origin, times(ray.direction, t))


cdef inline Span within(const Ray* ray, const Bounds* box, Span span) noexcept nogil:
    """It ends before it starts if the ray misses the box."""
    span = between_planes(span, box.low.x - ray.origin.x, box.high.x - ray.origin.x, ray.inverse.x)
    span = between_planes(span, box.low.y - ray.origin.y, box.high.y - ray.origin.y, ray.inverse.y)
    return between_planes(span, box.low.z - ray.origin.z, box.high.z - ray.origin.z, ray.inverse.z)


cdef inline Span between_planes(Span span, double low, double high, double inverse) noexcept nogil:
    cdef double first = low * inverse, second = high * inverse
    return Span(max(span.start, min(first, second)), min(span.end, max(first, second)))


cdef inline Bounds bounds_around(Bounds a, Bounds b) noexcept nogil:
    return Bounds(
        Vec(min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)),
        Vec(max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)),
    )
