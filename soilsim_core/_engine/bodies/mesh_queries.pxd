# Test which side of a body's steel a point is on, from its triangles, where columns are too coarse.
# Points are on the lattice of the body's footprint.

from ..base.geometry cimport Vec, between, cross, dot, minus, unrotate
from ..data.body cimport Body
from ..data.footprint cimport Layer
from ..data.shape cimport Face


cdef inline Vec in_body_frame(Body* body, Vec point) noexcept nogil:
    return unrotate(&body.footprint.frame, minus(point, body.footprint.frame.origin))


cdef inline double offset_from(Body* body, const Face* face, Vec point) noexcept nogil:
    return dot(minus(point, body.shape.vertices[face.vertices[0]]), face.normal)


cdef inline bint is_above_floor(Body* body, const Layer* layer, Vec point) noexcept nogil:
    """Is the point on the upper side of the plane of the layer's topmost triangle?"""
    cdef Face* face = &body.shape.faces[layer.face]
    cdef double rise = dot(face.normal, unrotate(&body.footprint.frame, Vec(0, 0, 1)))
    return offset_from(body, face, in_body_frame(body, point)) * rise > 0


cdef inline bint is_wall_between(Body* body, Vec start, Vec end) noexcept nogil:
    return crosses_steel(body, in_body_frame(body, start), in_body_frame(body, end))


cdef inline bint crosses_steel(Body* body, Vec start, Vec end) noexcept nogil:
    """For points in the body's own frame."""
    cdef double before, after
    cdef Face* face
    cdef size_t index
    for index in range(body.shape.faces.size()):
        face = &body.shape.faces[index]
        before, after = offset_from(body, face, start), offset_from(body, face, end)
        if before * after < 0 and is_on_face(body, face, between(start, end, before / (before - after))):
            return True
    return False


cdef inline bint is_on_face(Body* body, Face* face, Vec point) noexcept nogil:
    """For a point in the face's plane. Its edges count."""
    cdef Vec start, end
    cdef int edge
    for edge in range(3):
        start = body.shape.vertices[face.vertices[edge]]
        end = body.shape.vertices[face.vertices[(edge + 1) % 3]]
        if dot(cross(minus(end, start), minus(point, start)), face.normal) < -1e-9:
            return False
    return True
