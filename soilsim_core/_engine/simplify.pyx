"""Simplify a mesh to the detail that the cells can show, since placing a body costs by the triangle.

A vertex is merged into a neighbour if that moves the surface and its sharp or open edges by little.
Triangles that shared an edge still do, so a wall that was tight stays so. The mesh may be of any kind.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint8_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from .base.constants cimport MESH_TOLERANCE
from .base.geometry cimport Vec, cross, dot, length, minus, plus, times
from .base.relief cimport QUANTA

import numpy as np

cdef enum:
    FEW_FACES = 64  # are left as they are
    MOST_SPOKES = 48  # a vertex with more waits until its neighbours have been merged


cdef struct Spoke:
    # An edge from the vertex in hand.
    int64_t end
    Vec outwards  # the sum over its triangles, each in its own plane; it cancels where the surface is smooth


cdef struct Row:
    # Of an array with three columns.
    int64_t a, b, c
    int64_t index


def simplify(vertices, faces, double cell_size):
    """Return some of the vertices, and faces over them."""
    if len(faces) <= FEW_FACES:
        return vertices, faces
    rounded = np.rint(vertices * (QUANTA / cell_size)).astype(np.int64)
    merger = Merger(vertices / cell_size)
    merged = distinct(first_equals(rounded)[faces])
    # The cheapest merges go first.
    for share in 1.0 / 64, 1.0 / 8, 1.0 / 2, 1.0:
        count = 2 * len(merged)
        while FEW_FACES < len(merged) < 0.98 * count:
            count = len(merged)
            merged = merger.sweep(merged, share * MESH_TOLERANCE)
    merged = distinct(merged)
    sides = vertices[merged[:, 1:]] - vertices[merged[:, :1]]
    merged = merged[np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) > 1e-9 * cell_size**2]
    # A speck, far smaller than a cell, has nothing left.
    used, renumbered = np.unique(merged if len(merged) else faces[:FEW_FACES], return_inverse=True)
    return vertices[used], renumbered.reshape(-1, 3).astype(np.int64)


cdef object first_equals(const int64_t[:, :] points):
    """For each point, the index of the first one that equals it."""
    result = np.empty(points.shape[0], np.int64)
    cdef int64_t[::1] firsts = result
    cdef vector[Row] rows
    cdef int64_t first = 0
    cdef size_t place
    sort_rows(points, rows)
    for place in range(rows.size()):
        if is_new(rows, place):
            first = rows[place].index
        firsts[rows[place].index] = first
    return result


cdef object distinct(faces):
    """In order. The engine does not care which way a face is wound."""
    result = whole(np.sort(faces, axis=1))
    cdef int64_t[:, :] kept = result
    cdef vector[Row] rows
    cdef size_t place, count = 0
    sort_rows(kept, rows)
    for place in range(rows.size()):
        if is_new(rows, place):
            kept[count, 0], kept[count, 1], kept[count, 2] = rows[place].a, rows[place].b, rows[place].c
            count += 1
    return result[:count]


cdef int sort_rows(const int64_t[:, :] values, vector[Row]& rows) except -1:
    """NumPy is far slower at sorting whole rows."""
    cdef Py_ssize_t index
    rows.resize(values.shape[0])
    for index in range(values.shape[0]):
        rows[index] = Row(values[index, 0], values[index, 1], values[index, 2], index)
    sort(rows.begin(), rows.end(), comes_before)
    return 0


cdef inline bint comes_before(const Row& one, const Row& other) noexcept nogil:
    if one.a != other.a:
        return one.a < other.a
    if one.b != other.b:
        return one.b < other.b
    return one.c < other.c if one.c != other.c else one.index < other.index


cdef inline bint is_new(vector[Row]& rows, size_t place) noexcept:
    if not place:
        return True
    cdef Row row = rows[place], last = rows[place - 1]
    return row.a != last.a or row.b != last.b or row.c != last.c


cdef object whole(const int64_t[:, :] faces):
    """Those with three different vertices."""
    result = np.empty((faces.shape[0], 3), np.int64)
    cdef int64_t[:, ::1] kept = result
    cdef Py_ssize_t face, count = 0
    cdef int64_t a, b, c
    for face in range(faces.shape[0]):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        if a != b and b != c and c != a:
            kept[count, 0], kept[count, 1], kept[count, 2] = a, b, c
            count += 1
    return result[:count]


@cython.final
@cython.internal
cdef class Merger:
    cdef const double[:, ::1] points
    cdef double[::1] errors
    cdef int64_t[:, ::1] faces
    cdef int64_t[::1] corners  # indices into the flattened faces, sorted by vertex
    cdef int64_t[::1] starts  # each vertex's first entry in `corners`
    cdef Vec normals[MOST_SPOKES]
    cdef int64_t rims[MOST_SPOKES][2]  # the two other vertices of each triangle around the vertex in hand
    cdef Spoke spokes[2 * MOST_SPOKES]
    cdef int face_count, spoke_count

    def __init__(self, points):
        self.points, self.errors = points, np.zeros(len(points))

    def sweep(self, faces, double tolerance):
        """Try each vertex once, and return the faces that are left."""
        cdef uint8_t[::1] has_grown = np.zeros(len(self.errors), np.uint8)
        cdef int64_t vertex, target, entry
        self.faces = faces
        self.sort_corners()
        for vertex in range(self.errors.shape[0]):
            if has_grown[vertex] or not 0 < self.starts[vertex + 1] - self.starts[vertex] <= MOST_SPOKES:
                continue
            self.look_around(vertex)
            target = self.choose_target(vertex, tolerance)
            if target >= 0:
                has_grown[target] = True
                for entry in range(self.starts[vertex], self.starts[vertex + 1]):
                    self.faces[self.corners[entry] // 3, self.corners[entry] % 3] = target
        return whole(faces)

    cdef int sort_corners(self) except -1:
        """By counting, which keeps each vertex's corners in order."""
        cdef const int64_t[::1] vertices = np.ravel(self.faces)
        cdef Py_ssize_t corner
        self.starts = np.cumsum(np.bincount(vertices, minlength=self.errors.shape[0] + 1))
        self.corners = np.empty(vertices.shape[0], np.int64)
        for corner in reversed(range(vertices.shape[0])):
            self.starts[vertices[corner]] -= 1
            self.corners[self.starts[vertices[corner]]] = corner
        return 0

    cdef inline Vec way(self, int64_t start, int64_t end) noexcept:
        return minus((<const Vec*>&self.points[end, 0])[0], (<const Vec*>&self.points[start, 0])[0])

    cdef void look_around(self, int64_t vertex) noexcept:
        cdef int64_t entry, corner, left, right
        cdef Vec normal
        self.face_count = self.spoke_count = 0
        for entry in range(self.starts[vertex], self.starts[vertex + 1]):
            corner = self.corners[entry]
            left, right = self.faces[corner // 3, (corner + 1) % 3], self.faces[corner // 3, (corner + 2) % 3]
            if left == right or left == vertex or right == vertex:
                continue
            normal = unit(cross(self.way(vertex, left), self.way(vertex, right)))
            self.normals[self.face_count] = normal
            self.rims[self.face_count][0], self.rims[self.face_count][1] = left, right
            self.face_count += 1
            self.add_spoke(left, unit(cross(self.way(vertex, left), normal)))
            self.add_spoke(right, unit(cross(normal, self.way(vertex, right))))

    cdef void add_spoke(self, int64_t end, Vec outwards) noexcept:
        cdef int index
        for index in range(self.spoke_count):
            if self.spokes[index].end == end:
                self.spokes[index].outwards = plus(self.spokes[index].outwards, outwards)
                return
        self.spokes[self.spoke_count] = Spoke(end, outwards)
        self.spoke_count += 1

    cdef int64_t choose_target(self, int64_t vertex, double tolerance) noexcept:
        """The nearest neighbour that will do, or -1. It takes on the error."""
        cdef double least = INFINITY, error, chosen_error = 0, distance
        cdef int64_t target = -1
        cdef int index
        for index in range(self.spoke_count):
            distance = length(self.way(vertex, self.spokes[index].end))
            if distance < least:
                error = self.errors[vertex] + self.error_of(vertex, self.spokes[index].end)
                if error <= tolerance:
                    target, least, chosen_error = self.spokes[index].end, distance, error
        if target >= 0:
            self.errors[target] = max(self.errors[target], chosen_error)
        return target

    cdef double error_of(self, int64_t vertex, int64_t target) noexcept:
        cdef Vec move = self.way(vertex, target), outwards, normal
        cdef double error = 0
        cdef int64_t left, right
        cdef int index
        for index in range(self.face_count):
            left, right = self.rims[index][0], self.rims[index][1]
            normal = cross(self.way(target, left), self.way(target, right))
            if left != target and right != target and dot(normal, self.normals[index]) <= 0:
                error = max(error, length(move))  # it folds over
            error = max(error, fabs(dot(move, self.normals[index])))
        for index in range(self.spoke_count):
            outwards = self.spokes[index].outwards
            error = max(error, fabs(dot(move, outwards)) / max(1, length(outwards)))
        return error


cdef inline Vec unit(Vec way) noexcept:
    return times(way, 1 / max(length(way), 1e-300))
