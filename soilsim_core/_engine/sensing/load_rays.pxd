# Meet a ray with the load on a body, on the load's own lattice.
#
# The soil on a layer of steel is a prism. Its top passes through the surface at the column's centre, and
# slopes as the soil beside it does.

from libc.math cimport INFINITY, fabs

from ..base.geometry cimport Vec, round_down
from ..base.relief cimport QUANTA
from ..data.footprint cimport Footprint, Layer, Stack, layers_meet, soil_on, stack_at
from .ray cimport Bounds, Ray, Span, bounds_around, point_on, within

cdef enum:
    STEEPEST_TOP = 1  # along each axis; so a top is within as many cells of its level at the centre


cdef inline Bounds load_bounds(Footprint* load) noexcept nogil:
    """With no soil, they end before they start."""
    cdef Bounds bounds = Bounds(Vec(INFINITY, INFINITY, INFINITY), Vec(-INFINITY, -INFINITY, -INFINITY))
    cdef const Layer* layer
    cdef size_t index
    for index in range(load.layers.size()):
        layer = &load.layers[index]
        if soil_on(layer) > 0:
            bounds = bounds_around(bounds, Bounds(
                Vec(layer.i, layer.j, layer.floor / <double>QUANTA - STEEPEST_TOP),
                Vec(layer.i + 1, layer.j + 1, layer.surface / <double>QUANTA + STEEPEST_TOP),
            ))
    return bounds


cdef inline bint meet_load(
    Footprint* load, const Bounds* bounds, const Ray* ray, Span* span, Vec* normal
) noexcept nogil:
    """Walk through the columns that it crosses. On a hit, end the span there."""
    cdef Span rest = within(ray, bounds, span[0])
    if rest.start > rest.end:
        return False
    cdef Vec start = point_on(ray, rest.start)
    cdef int i = round_down(start.x), j = round_down(start.y)
    cdef bint is_east = ray.inverse.x > 0, is_north = ray.inverse.y > 0
    cdef double leaves_i, leaves_j, leaves, t
    cdef Stack stack
    while True:
        leaves_i = (i + is_east - ray.origin.x) * ray.inverse.x
        leaves_j = (j + is_north - ray.origin.y) * ray.inverse.y
        leaves = min(leaves_i, leaves_j, rest.end)
        stack, t = stack_at(load, i, j), INFINITY
        while stack.first != stack.end:
            t = meet_prism(load, stack.first, ray, Span(rest.start, min(leaves, t)), t, normal)
            stack.first += 1
        if t < INFINITY:
            span.end = t
            return True
        if leaves >= rest.end:
            return False
        rest.start = max(rest.start, leaves)
        if leaves_i <= leaves_j:
            i += 2 * is_east - 1
        else:
            j += 2 * is_north - 1


cdef inline double meet_prism(
    Footprint* load, const Layer* layer, const Ray* ray, Span span, double otherwise, Vec* normal
) noexcept nogil:
    """Where the span, which is within the layer's column, first meets its soil."""
    cdef Vec start = point_on(ray, span.start), end = point_on(ray, span.end)
    cdef double level = layer.surface / <double>QUANTA
    if soil_on(layer) <= 0 or min(start.z, end.z) > level + STEEPEST_TOP:
        return otherwise
    cdef double rise_i = rise_of(load, layer, 1, 0), rise_j = rise_of(load, layer, 0, 1)
    level -= rise_i * (layer.i + 0.5) + rise_j * (layer.j + 0.5)
    cdef double over_start = start.z - (level + rise_i * start.x + rise_j * start.y)
    cdef double over_end = end.z - (level + rise_i * end.x + rise_j * end.y)
    cdef bint passes_over = over_start > 0 and over_end > 0
    cdef bint is_under_steel = over_start <= 0 and start.z * QUANTA <= layer.top
    if passes_over or is_under_steel:
        return otherwise
    normal[0] = Vec(-rise_i, -rise_j, 1)
    if over_start <= 0:  # through its side
        return span.start
    return span.start + (span.end - span.start) * over_start / (over_start - over_end)


cdef inline double rise_of(Footprint* load, const Layer* layer, int di, int dj) noexcept nogil:
    """The mean of those towards its two neighbours, as far as they have soil that joins its own."""
    cdef double total = 0, rise
    cdef int count = 0, side
    cdef Stack stack
    for side in range(-1, 2, 2):
        stack = stack_at(load, layer.i + side * di, layer.j + side * dj)
        while stack.first != stack.end:
            rise = side * (stack.first.surface - layer.surface) / <double>QUANTA
            if soil_on(stack.first) > 0 and layers_meet(layer, stack.first) and fabs(rise) <= STEEPEST_TOP:
                total, count = total + rise, count + 1
                break
            stack.first += 1
    return total / count if count else 0
