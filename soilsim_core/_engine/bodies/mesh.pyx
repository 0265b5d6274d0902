"""Copy a mesh, with its edges and pads, into a body, in cells."""

from libc.math cimport INFINITY

from ..base.geometry cimport Box, Vec, absolute, cross, length, minus, plus, times
from ..data.body cimport Face
from ..data.contacts cimport UNKNOWN, Edge, Pad


cdef int set_mesh(
    Body* body, const double[:, ::1] vertices, const int64_t[:, ::1] faces, double cell_size
) except -1:
    cdef Vec point, low = Vec(INFINITY, INFINITY, INFINITY), high = times(low, -1)
    cdef Face face
    cdef Py_ssize_t index, corner

    body.vertices.reserve(vertices.shape[0])
    body.faces.reserve(faces.shape[0])
    for index in range(vertices.shape[0]):
        point = times(vec_at(&vertices[index, 0]), 1 / cell_size)
        body.vertices.push_back(point)
        low = Vec(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z))
        high = Vec(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z))
    body.box = Box(times(plus(low, high), 0.5), times(minus(high, low), 0.5))
    body.reach = length(plus(absolute(body.box.centre), body.box.half))
    body.length = 2 * max(body.box.half.x, body.box.half.y, body.box.half.z)

    for index in range(faces.shape[0]):
        for corner in range(3):
            face.vertices[corner] = faces[index, corner]
        point = body.vertices[face.vertices[0]]
        face.normal = cross(
            minus(body.vertices[face.vertices[1]], point), minus(body.vertices[face.vertices[2]], point)
        )
        face.normal = times(face.normal, 1 / length(face.normal))
        body.faces.push_back(face)
    return 0


cdef int set_features(Body* body, features, double cell_size) except -1:
    cdef const int64_t[:, :] ends = features.edges
    cdef const double[:, :, ::1] wings = features.wings
    cdef const double[:, ::1] pads = features.pads, axes = features.axes
    cdef const int64_t[:] pad_faces = features.pad_faces
    cdef const double[:] pad_areas = features.pad_areas
    cdef Edge edge
    cdef Pad pad
    cdef Py_ssize_t index, end

    body.features.edges.reserve(ends.shape[0])
    body.features.pads.reserve(pads.shape[0])
    for index in range(ends.shape[0]):
        for end in range(2):
            edge.ends[end], edge.wings[end] = ends[index, end], vec_at(&wings[index, end, 0])
        body.features.edges.push_back(edge)
    pad.sides[0] = pad.sides[1] = UNKNOWN
    for index in range(pads.shape[0]):
        pad.point = times(vec_at(&pads[index, 0]), 1 / cell_size)
        pad.normal = body.faces[pad_faces[index]].normal
        pad.area = pad_areas[index] / (cell_size * cell_size)
        body.features.pads.push_back(pad)
    body.features.axes[0], body.features.axes[1] = vec_at(&axes[0, 0]), vec_at(&axes[1, 0])
    return 0


cdef inline Vec vec_at(const double* values) noexcept:
    return Vec(values[0], values[1], values[2])
