"""Join points with Delaunay triangles, by Bowyer and Watson's insertion.

Places are rounded to integers, so every test is exact, also on lattices and straight scan lines. The points
go in by random rounds, each along a Z curve, so each takes about the same time however they lie.
Every edge of the outline has a triangle outside it, whose third corner is BEYOND.
"""

cimport cython
from libc.math cimport INFINITY, fabs, floor, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t

import math

import numpy as np

cdef extern from *:
    ctypedef long long int128_t "__int128"

cdef enum:
    BEYOND = -1
    PLACE_BITS = 29  # so that a circle's test fits in 128 bits, and a turn in 64
    LAST_ROUND = 15
    NEAREST = 3  # the neighbour whose distance is a point's spacing


cdef struct Place:
    int32_t x, y


cdef struct Triangle:
    # Edge number 4 * triangle + k runs from corner k to the next, anticlockwise.
    int32_t corners[3]
    int32_t twins[3]  # the same edges, as the triangles across them number them


@cython.final
cdef class Delaunay:
    """Of rows of x, y and z, in cells."""

    cdef readonly object points  # in the order that `triangles` counts them
    cdef const double[:, ::1] rows
    cdef Place[::1] places
    cdef Triangle[::1] mesh
    cdef int32_t count
    cdef int32_t[::1] edge_from  # an edge that starts at each point
    cdef double[::1] spacings  # 0 until asked for
    # While a point goes in: the triangles that make way, their edges to look across, and the rim so far.
    cdef int32_t[::1] cavity, pending, rim, rim_corners

    def __init__(self, points):
        points = np.ascontiguousarray(points)
        places = rounded(points)
        order = np.argsort(turns(places))
        self.rows = self.points = points.take(order, axis=0)
        self.places = places.take(order)
        self.mesh = np.empty(2 * len(points), [("corners", np.int32, 3), ("twins", np.int32, 3)])
        self.cavity, self.pending, self.rim, self.rim_corners = np.empty((4, 2 * len(points) + 4), np.int32)
        self.edge_from, self.spacings = np.empty(len(points), np.int32), np.zeros(len(points))
        with nogil:
            self.insert_all()

    def triangles(self):
        """Their corners, of shape (n, 3); their longest sides; and their widths across those sides."""
        cdef int32_t[:, ::1] corners = np.empty((self.count, 3), np.int32)
        cdef double[::1] longest = np.empty(self.count), widths = np.empty(self.count)
        cdef int32_t triangle, a, b, c, found = 0
        for triangle in range(self.count):
            if self.is_outside(triangle):
                continue
            a, b, c = self.start(4 * triangle), self.start(4 * triangle + 1), self.start(4 * triangle + 2)
            corners[found, 0], corners[found, 1], corners[found, 2] = a, b, c
            longest[found] = sqrt(max(self.squared(a, b), self.squared(b, c), self.squared(c, a)))
            widths[found] = fabs(
                (self.rows[b, 0] - self.rows[a, 0]) * (self.rows[c, 1] - self.rows[a, 1])
                - (self.rows[b, 1] - self.rows[a, 1]) * (self.rows[c, 0] - self.rows[a, 0])
            ) / longest[found]
            found += 1
        return corners.base[:found], longest.base[:found], widths.base[:found]

    def shared_spacings(self, const int32_t[::1] corners):
        """The spacing at each of these corners, but no more than the widest among its neighbours."""
        cdef double[::1] shared = np.zeros(corners.shape[0])
        cdef Py_ssize_t index
        cdef int32_t edge, first
        cdef double own
        for index in range(corners.shape[0]):
            own = self.spacing(corners[index])
            edge = first = self.edge_from[corners[index]]
            while shared[index] < own:
                if self.start(following(edge)) != BEYOND:
                    shared[index] = max(shared[index], min(own, self.spacing(self.start(following(edge)))))
                edge = following(self.twin(edge))
                if edge == first:
                    break
        return shared.base

    cdef double spacing(self, int32_t point) noexcept nogil:
        """Each next nearest point is joined to this one, or to a nearer one."""
        cdef int32_t nearest[NEAREST + 1]
        cdef int32_t edge, other
        cdef int found, known, index
        cdef double least
        if self.spacings[point]:
            return self.spacings[point]
        nearest[0] = point
        for found in range(1, NEAREST + 1):
            least = INFINITY
            for known in range(found):
                edge = self.edge_from[nearest[known]]
                while True:
                    other = self.start(following(edge))
                    for index in range(found):
                        if other == nearest[index]:
                            other = BEYOND
                    if other != BEYOND and self.squared(point, other) < least:
                        least, nearest[found] = self.squared(point, other), other
                    edge = following(self.twin(edge))
                    if edge == self.edge_from[nearest[known]]:
                        break
            if least == INFINITY:
                break
            self.spacings[point] = sqrt(least)
        return self.spacings[point]

    cdef void insert_all(self) noexcept nogil:
        cdef int32_t total = self.places.shape[0], second = 1, third = 2, point, near, holder
        while second < total and not self.dot(0, second, second):
            second += 1
        while third < total and (second == total or not self.turn(0, second, third)):
            third += 1
        if third >= total:
            return
        # One edge, with the outside on both sides of it.
        self.make(0, 0, second, BEYOND, 4, 6, 5)
        self.make(1, second, 0, BEYOND, 0, 2, 1)
        self.count = 2
        near = self.insert(third, 0 if self.turn(0, second, third) > 0 else 1)
        for point in range(1, total):
            holder = self.walk(near, point)
            if self.encircles(holder, point):  # or else a point is there already
                near = self.insert(point, holder)

    cdef inline int32_t walk(self, int32_t triangle, int32_t point) noexcept nogil:
        """From a triangle inside the outline to the one that holds the point, or the first outside."""
        cdef int32_t edge = 4 * triangle, sides_left = 3
        while sides_left:
            if self.turn(self.start(edge), self.start(following(edge)), point) < 0:
                edge, sides_left = self.twin(edge), 3
                if self.is_outside(edge >> 2):
                    break
            edge, sides_left = following(edge), sides_left - 1
        return edge >> 2

    cdef inline int32_t insert(self, int32_t point, int32_t holder) noexcept nogil:
        """Put a fan in place of the triangles that encircle the point, and return one that is inside."""
        cdef int32_t emptied = 1, waiting = 3, sides = 0, edge, across, side, after, before, inside = 0
        self.cavity[0] = holder
        for side in range(3):
            self.pending[side] = 4 * holder + 2 - side
        while waiting:  # in this order, the rim comes out anticlockwise
            waiting -= 1
            edge = self.pending[waiting]
            across = self.twin(edge)
            if self.encircles(across >> 2, point):
                self.cavity[emptied] = across >> 2
                self.pending[waiting] = following(following(across))
                self.pending[waiting + 1] = following(across)
                emptied, waiting = emptied + 1, waiting + 2
            else:
                self.rim[sides], self.rim_corners[sides] = across, self.start(edge)
                sides += 1
        self.cavity[emptied], self.cavity[emptied + 1] = self.count, self.count + 1
        self.count += 2
        before = self.cavity[sides - 1]
        for side in range(sides):
            after = side + 1 if side + 1 < sides else 0
            self.make(
                self.cavity[side], self.rim_corners[side], self.rim_corners[after], point,
                self.rim[side], 4 * self.cavity[after] + 2, 4 * before + 1,
            )
            before = self.cavity[side]
            self.mesh[self.rim[side] >> 2].twins[self.rim[side] & 3] = 4 * before
            if self.rim_corners[side] != BEYOND:
                self.edge_from[self.rim_corners[side]] = 4 * before
                if self.rim_corners[after] != BEYOND:
                    inside = before
        self.edge_from[point] = 4 * before + 2
        return inside

    cdef inline void make(
        self, int32_t triangle, int32_t a, int32_t b, int32_t c, int32_t ba, int32_t cb, int32_t ac
    ) noexcept nogil:
        cdef Triangle* made = &self.mesh[triangle]
        made.corners[0], made.corners[1], made.corners[2] = a, b, c
        made.twins[0], made.twins[1], made.twins[2] = ba, cb, ac

    cdef inline bint encircles(self, int32_t triangle, int32_t point) noexcept nogil:
        """The circle of a triangle outside is the half plane beyond its edge, with that edge."""
        cdef int32_t edge = 4 * triangle, a, b
        cdef int64_t side
        if not self.is_outside(triangle):
            return is_in_circle(
                self.places[self.start(edge)], self.places[self.start(edge + 1)],
                self.places[self.start(edge + 2)], self.places[point],
            )
        while self.start(following(following(edge))) != BEYOND:
            edge = following(edge)
        a, b = self.start(edge), self.start(following(edge))
        side = self.turn(a, b, point)
        return side > 0 or (side == 0 and self.dot(point, a, b) < 0)

    cdef inline int32_t start(self, int32_t edge) noexcept nogil:
        return self.mesh[edge >> 2].corners[edge & 3]

    cdef inline int32_t twin(self, int32_t edge) noexcept nogil:
        return self.mesh[edge >> 2].twins[edge & 3]

    cdef inline bint is_outside(self, int32_t triangle) noexcept nogil:
        return (self.start(4 * triangle) | self.start(4 * triangle + 1) | self.start(4 * triangle + 2)) < 0

    cdef inline int64_t turn(self, int32_t origin, int32_t a, int32_t b) noexcept nogil:
        """Positive if the three run anticlockwise."""
        return cross(minus(self.places[a], self.places[origin]), minus(self.places[b], self.places[origin]))

    cdef inline int64_t dot(self, int32_t origin, int32_t a, int32_t b) noexcept nogil:
        return inner(minus(self.places[a], self.places[origin]), minus(self.places[b], self.places[origin]))

    cdef inline double squared(self, int32_t a, int32_t b) noexcept nogil:
        """The distance between two points, as they were given."""
        cdef double x = self.rows[a, 0] - self.rows[b, 0], y = self.rows[a, 1] - self.rows[b, 1]
        return x * x + y * y


cdef inline int32_t following(int32_t edge) noexcept nogil:
    return edge - 2 if edge & 2 else edge + 1


cdef inline Place minus(Place a, Place b) noexcept nogil:
    return Place(a.x - b.x, a.y - b.y)


cdef inline int64_t cross(Place a, Place b) noexcept nogil:
    return <int64_t>a.x * b.y - <int64_t>a.y * b.x


cdef inline int64_t inner(Place a, Place b) noexcept nogil:
    return <int64_t>a.x * b.x + <int64_t>a.y * b.y


cdef inline bint is_in_circle(Place a, Place b, Place c, Place point) noexcept nogil:
    a, b, c = minus(a, point), minus(b, point), minus(c, point)
    return (
        <int128_t>inner(a, a) * cross(b, c)
        + <int128_t>inner(b, b) * cross(c, a)
        + <int128_t>inner(c, c) * cross(a, b)
    ) > 0


cdef object rounded(const double[:, ::1] points):
    """To the finest binary share of a cell that fits, so that points in different cells stay apart."""
    cdef Place[::1] places = np.empty(points.shape[0], [("x", np.int32), ("y", np.int32)])
    cdef double left = INFINITY, bottom = INFINITY, right = -INFINITY, top = -INFINITY, scale
    cdef Py_ssize_t index
    for index in range(points.shape[0]):
        left, right = min(left, points[index, 0]), max(right, points[index, 0])
        bottom, top = min(bottom, points[index, 1]), max(top, points[index, 1])
    left, bottom = floor(left) - 0.5, floor(bottom) - 0.5
    scale = math.ldexp(1, PLACE_BITS - math.frexp(max(right - left, top - bottom))[1])
    for index in range(points.shape[0]):
        places[index].x = <int32_t>((points[index, 0] - left) * scale)
        places[index].y = <int32_t>((points[index, 1] - bottom) * scale)
    return places.base


cdef object turns(const Place[::1] places):
    """Keys that sort the points by round, and then along the curve. A round has thrice all before it."""
    cdef uint64_t[::1] keys = np.empty(places.shape[0], np.uint64)
    cdef uint64_t along, dice, round_number
    cdef Py_ssize_t index
    for index in range(places.shape[0]):
        along = spread(places[index].x) << 1 | spread(places[index].y)
        dice = (along ^ along >> 29) * 0x9E3779B97F4A7C15ULL
        dice = (dice ^ dice >> 32) * 0xBF58476D1CE4E5B9ULL
        round_number = LAST_ROUND
        while round_number and not dice >> 62:
            round_number, dice = round_number - 1, dice << 2
        keys[index] = round_number << 2 * PLACE_BITS | along
    return keys.base


cdef inline uint64_t spread(uint64_t bits) noexcept nogil:
    """With a zero between each two."""
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFFULL
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FFULL
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FULL
    bits = (bits | bits << 2) & 0x3333333333333333ULL
    return (bits | bits << 1) & 0x5555555555555555ULL
