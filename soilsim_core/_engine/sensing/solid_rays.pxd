# Meet a ray with the triangles of a mesh, from either side. Lengths are in metres, in the mesh's frame.

from libc.math cimport fabs

from ..base.containers cimport vector
from ..base.geometry cimport Vec, cross, dot, minus
from .box_tree cimport BoxTree, Node, Walk, next_leaf, start_walk
from .ray cimport Ray, Span


cdef struct Triangle:
    Vec corner, first_side, second_side


cdef struct Triangles:
    BoxTree tree
    vector[Triangle] each  # in the order of the tree's items


cdef inline bint meet_solid(Triangles* solid, const Ray* ray, Span* span, Vec* normal) noexcept nogil:
    """On a hit, end the span there, and give a normal of any length."""
    cdef const Triangle* met = NULL
    cdef const Node* leaf
    cdef Walk walk
    cdef int index
    start_walk(&solid.tree, &walk)
    leaf = next_leaf(&solid.tree, &walk, ray, span[0])
    while leaf != NULL:
        for index in range(leaf.first, leaf.first + leaf.count):
            if meet_triangle(&solid.each[index], ray, span):
                met = &solid.each[index]
        leaf = next_leaf(&solid.tree, &walk, ray, span[0])
    if met != NULL:
        normal[0] = cross(met.first_side, met.second_side)
    return met != NULL


cdef inline bint meet_triangle(const Triangle* triangle, const Ray* ray, Span* span) noexcept nogil:
    """Triangles overlap by a hair, so that no ray slips between two."""
    cdef Vec across = cross(ray.direction, triangle.second_side), offset = minus(ray.origin, triangle.corner)
    cdef double volume = dot(triangle.first_side, across), u, v, t
    if fabs(volume) < 1e-30:
        return False
    u = dot(offset, across) / volume
    if not -1e-9 <= u <= 1 + 1e-9:
        return False
    across = cross(offset, triangle.first_side)
    v, t = dot(ray.direction, across) / volume, dot(triangle.second_side, across) / volume
    if v < -1e-9 or u + v > 1 + 1e-9 or not span.start <= t <= span.end:
        return False
    span.end = t
    return True
