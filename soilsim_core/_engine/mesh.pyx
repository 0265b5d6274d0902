"""Give a body its steel."""

from libc.math cimport INFINITY

from .body cimport Face
from .geometry cimport Box, Vec, absolute, cross, length, minus, plus, times


cdef void set_mesh(
    Body* body, const double[:, ::1] vertices, const int64_t[:, ::1] faces, double cell_size
) noexcept:
    cdef Vec point, low = Vec(INFINITY, INFINITY, INFINITY), high = times(low, -1)
    cdef Face face
    cdef Py_ssize_t index, corner

    for index in range(vertices.shape[0]):
        point = times(Vec(vertices[index, 0], vertices[index, 1], vertices[index, 2]), 1 / cell_size)
        body.vertices.push_back(point)
        low = Vec(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z))
        high = Vec(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z))
    body.box = Box(times(plus(low, high), 0.5), times(minus(high, low), 0.5))
    body.reach = length(plus(absolute(body.box.centre), body.box.half))

    for index in range(faces.shape[0]):
        for corner in range(3):
            face.vertices[corner] = faces[index, corner]
        point = body.vertices[face.vertices[0]]
        face.normal = cross(
            minus(body.vertices[face.vertices[1]], point), minus(body.vertices[face.vertices[2]], point)
        )
        face.normal = times(face.normal, 1 / length(face.normal))
        body.faces.push_back(face)
