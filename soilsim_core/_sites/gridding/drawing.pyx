"""Draw triangles on cells, a strip at a time. Places are in cells, with whole numbers at their middles."""

cimport cython
from libc.stdint cimport int32_t

import numpy as np

from ..coordinates import grid

cdef double SLACK = grid.SLACK
STRIP_CELLS = 4 * grid.TILE**2

cdef enum:
    NONE = -1


cdef struct Point:
    double x, y, z


def draw(points, corners, window):
    """Yield each strip of the window, with the highest and the lowest triangle at its cells, or NaN.

    `points` are rows of x, y and z, and `corners` rows of three of their numbers.
    """
    along_i, along_j = window
    width = along_j.stop - along_j.start
    rows = max(1, STRIP_CELLS // width)
    sweep = Sweep(points, corners, window, rows)
    for start in range(along_i.start, along_i.stop, rows):
        stop = min(start + rows, along_i.stop)
        highest, lowest = np.full((2, stop - start, width), np.nan)
        sweep.draw_strip(start, highest, lowest)
        yield (slice(start, stop), along_j), highest, lowest


@cython.final
@cython.internal
cdef class Sweep:
    """Each triangle waits in the list of the next strip that it crosses, so no strip looks at the others."""

    cdef const double[:, ::1] points
    cdef const int32_t[:, ::1] corners
    cdef int32_t[::1] heads, links
    cdef Py_ssize_t left, right, bottom, top, rows  # the window's first and last cells, and a strip's length
    cdef Py_ssize_t start  # of the strip in hand
    cdef double[:, ::1] highest, lowest

    def __init__(self, points, corners, window, rows):
        cdef int32_t triangle
        cdef Point a, b, c
        self.points, self.corners, self.rows = points, corners, rows
        self.left, self.right = window[0].start, window[0].stop - 1
        self.bottom, self.top = window[1].start, window[1].stop - 1
        self.heads = np.full((self.right - self.left) // rows + 2, NONE, np.int32)
        self.links = np.empty(len(corners), np.int32)
        for triangle in reversed(range(self.corners.shape[0])):
            a, b, c = self.corner(triangle, 0), self.corner(triangle, 1), self.corner(triangle, 2)
            if (
                self.left - 1 < max(a.x, b.x, c.x) and min(a.x, b.x, c.x) < self.right + 1
                and self.bottom - 1 < max(a.y, b.y, c.y) and min(a.y, b.y, c.y) < self.top + 1
            ):
                self.enlist(triangle, first_cell(min(a.x, b.x, c.x), self.left))

    def draw_strip(self, Py_ssize_t start, highest, lowest):
        cdef int32_t triangle = self.heads[(start - self.left) // self.rows], following
        self.start, self.highest, self.lowest = start, highest, lowest
        with nogil:
            while triangle != NONE:
                following = self.links[triangle]
                self.draw_triangle(triangle)
                triangle = following

    cdef inline Point corner(self, int32_t triangle, int number) noexcept nogil:
        return (<const Point*>&self.points[self.corners[triangle, number], 0])[0]

    cdef inline void enlist(self, int32_t triangle, Py_ssize_t i) noexcept nogil:
        cdef Py_ssize_t strip = (i - self.left) // self.rows
        self.links[triangle], self.heads[strip] = self.heads[strip], triangle

    cdef inline void draw_triangle(self, int32_t triangle) noexcept nogil:
        cdef Point a = self.corner(triangle, 0), b = self.corner(triangle, 1), c = self.corner(triangle, 2)
        cdef Py_ssize_t i, last, short_side, stop = self.start + self.highest.shape[0]
        # By ascending x. Counting is quicker than branching.
        cdef Point ordered[3]
        ordered[(a.x > b.x) + (a.x > c.x)] = a
        ordered[(b.x >= a.x) + (b.x > c.x)] = b
        ordered[(c.x >= a.x) + (c.x >= b.x)] = c
        a, b, c = ordered[0], ordered[1], ordered[2]
        last = last_cell(c.x, self.right)
        # Each line of cells enters and leaves by the long side and by one of the short ones.
        for i in range(first_cell(a.x, self.start), min(last + 1, stop)):
            short_side = (i >= b.x) & (b.x != c.x)
            self.draw_line(i, at(a, c, i), at(ordered[short_side], ordered[short_side + 1], i))
        if last >= stop:
            self.enlist(triangle, stop)

    cdef inline void draw_line(self, Py_ssize_t i, Point one, Point other) noexcept nogil:
        cdef Py_ssize_t j
        cdef double height
        cdef double* highest = &self.highest[i - self.start, 0]
        cdef double* lowest = &self.lowest[i - self.start, 0]
        for j in range(
            first_cell(min(one.y, other.y), self.bottom), last_cell(max(one.y, other.y), self.top) + 1
        ):
            height = one.z + share(one.y, other.y, j) * (other.z - one.z)
            # Written so that NaN gives way.
            if not highest[j - self.bottom] > height:
                highest[j - self.bottom] = height
            if not lowest[j - self.bottom] < height:
                lowest[j - self.bottom] = height


cdef inline Py_ssize_t first_cell(double place, Py_ssize_t least) noexcept nogil:
    return -rounded_down(min(SLACK - place, <double>-least))


cdef inline Py_ssize_t last_cell(double place, Py_ssize_t most) noexcept nogil:
    return rounded_down(min(place + SLACK, <double>most))


cdef inline Py_ssize_t rounded_down(double value) noexcept nogil:
    """Quicker than `floor`, which not every x86 has an instruction for."""
    return <Py_ssize_t>value - (value < <Py_ssize_t>value)


cdef inline Point at(Point start, Point end, double x) noexcept nogil:
    cdef double part = share(start.x, end.x, x)
    return Point(x, start.y + part * (end.y - start.y), start.z + part * (end.z - start.z))


cdef inline double share(double start, double end, double place) noexcept nogil:
    """How far `place` is on the way, from 0 to 1."""
    return min(max((place - start) / (end - start), 0.0), 1.0) if end != start else 0.0
