"""Turn a simplified mesh and its features into a shape in cells, once for all the bodies that have it."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .base.geometry cimport Box, Vec, absolute, cross, length, minus, plus, times
from .data.shape cimport UNKNOWN, Edge, Face, Pad


cdef class PreparedMesh:
    def __init__(self, vertices, faces, features, double cell_size):
        self.vertices, self.faces = vertices, faces
        self.arguments = vertices, faces, features, cell_size
        set_mesh(&self.shape, vertices, faces, cell_size)
        set_features(&self.shape, features, cell_size)

    def __reduce__(self):
        return PreparedMesh, self.arguments


cdef int set_mesh(
    Shape* shape, const double[:, ::1] vertices, const int64_t[:, ::1] faces, double cell_size
) except -1:
    cdef Vec point, low = Vec(INFINITY, INFINITY, INFINITY), high = times(low, -1)
    cdef Face face
    cdef Py_ssize_t index, corner

    shape.vertices.reserve(vertices.shape[0])
    shape.faces.reserve(faces.shape[0])
    for index in range(vertices.shape[0]):
        point = times(vec_at(&vertices[index, 0]), 1 / cell_size)
        shape.vertices.push_back(point)
        low = Vec(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z))
        high = Vec(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z))
    shape.box = Box(times(plus(low, high), 0.5), times(minus(high, low), 0.5))
    shape.reach = length(plus(absolute(shape.box.centre), shape.box.half))
    shape.length = 2 * max(shape.box.half.x, shape.box.half.y, shape.box.half.z)

    for index in range(faces.shape[0]):
        for corner in range(3):
            face.vertices[corner] = faces[index, corner]
        point = shape.vertices[face.vertices[0]]
        face.normal = cross(
            minus(shape.vertices[face.vertices[1]], point), minus(shape.vertices[face.vertices[2]], point)
        )
        face.normal = times(face.normal, 1 / length(face.normal))
        shape.faces.push_back(face)
    return 0


cdef int set_features(Shape* shape, features, double cell_size) except -1:
    cdef const int64_t[:, :] ends = features.edges
    cdef const double[:, :, ::1] wings = features.wings
    cdef const double[:, ::1] pads = features.pads, axes = features.axes
    cdef const int64_t[:] pad_faces = features.pad_faces
    cdef const double[:] pad_areas = features.pad_areas
    cdef Edge edge
    cdef Pad pad
    cdef Py_ssize_t index, end

    shape.edges.reserve(ends.shape[0])
    shape.pads.reserve(pads.shape[0])
    for index in range(ends.shape[0]):
        for end in range(2):
            edge.ends[end], edge.wings[end] = ends[index, end], vec_at(&wings[index, end, 0])
        shape.edges.push_back(edge)
    pad.sides[0] = pad.sides[1] = UNKNOWN
    for index in range(pads.shape[0]):
        pad.point = times(vec_at(&pads[index, 0]), 1 / cell_size)
        pad.normal = shape.faces[pad_faces[index]].normal
        pad.area = pad_areas[index] / (cell_size * cell_size)
        shape.pads.push_back(pad)
    shape.axes[0], shape.axes[1] = vec_at(&axes[0, 0]), vec_at(&axes[1, 0])
    return 0


cdef inline Vec vec_at(const double* values) noexcept:
    return Vec(values[0], values[1], values[2])
