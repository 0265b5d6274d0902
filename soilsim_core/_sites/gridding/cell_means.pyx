"""Average the points in each cell. It takes a line of cells at a time, so empty cells cost nothing."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t

import numpy as np

cdef enum:
    FARTHEST = 16777216  # cells from the site's corner; points beyond are left out
    NONE = -1
    EAST = 0
    WEST = 1
    NORTH = 2
    SOUTH = 3


@cython.final
cdef class CellMeans:
    """The cells that hold points, by ascending i. Places are in cells, whole at their middles."""

    cdef int32_t[:, ::1] _cells
    cdef double[:, ::1] _means
    cdef double[::1] _heights
    cdef uint8_t[::1] _crowded, _buried
    cdef int32_t[:, ::1] beside  # the four neighbours of each cell, or NONE
    cdef Py_ssize_t count

    def __init__(self, const double[:, :] points, middle, double cell_size):
        """`points` are rows of x, y and z, and `middle` is the x and y of cell (0, 0)."""
        by_line, stops, left, bottom, width = sorted_into_lines(points, middle[0], middle[1], cell_size)
        # Only the part of these that is filled takes memory.
        self._cells = np.empty((2, len(by_line)), np.int32)
        self.beside = np.empty((len(by_line), 4), np.int32)
        self.average(by_line, stops, left, bottom, width)
        self._heights = np.empty(self.count)
        self._crowded, self._buried = np.zeros((2, self.count), np.uint8)
        self.find_heights()
        self.find_buried()
        self.beside = None

    @property
    def cells(self):
        """A row of i and a row of j."""
        return self._cells.base[:, : self.count]

    @property
    def means(self):
        """Rows of x, y and z."""
        return self._means.base[: self.count]

    @property
    def heights(self):
        """At the middles of crowded cells; the means of the others."""
        return self._heights.base

    @property
    def crowded(self):
        """Which have points on all sides."""
        return self._crowded.base.view(bool)

    @property
    def buried(self):
        """Which are crowded, with crowded cells on all sides."""
        return self._buried.base.view(bool)

    cdef average(
        self, double[:, ::1] points, const int32_t[::1] stops, int32_t left, int32_t bottom, Py_ssize_t width
    ):
        # For each j, the latest cell there, counting from 1; and the sums for the cells of one line.
        cdef int32_t[::1] latest = np.zeros(width + 1, np.int32)
        cdef double[:, ::1] sums = np.empty((min(width, points.shape[0]), 4))
        cdef Py_ssize_t line, point = 0, first, cell, across, axis
        self._means = points  # a line's means take the place of points that have been read
        for line in range(stops.shape[0]):
            first = self.count
            while point < stops[line]:
                across = cell_of(points[point, 1]) - bottom
                if latest[across] <= first:
                    cell = self.add_cell(left + line, bottom + across)
                    if latest[across] and self._cells[0, latest[across] - 1] == left + line - 1:
                        self.join(latest[across] - 1, cell, EAST, WEST)
                    latest[across] = cell + 1
                    for axis in range(4):
                        sums[cell - first, axis] = 0
                cell = latest[across] - 1 - first
                for axis in range(3):
                    sums[cell, axis] += points[point, axis]
                sums[cell, 3] += 1
                point += 1
            for cell in range(first, self.count):
                for axis in range(3):
                    points[cell, axis] = sums[cell - first, axis] / sums[cell - first, 3]
                if latest[self._cells[1, cell] - bottom + 1] > first:
                    self.join(cell, latest[self._cells[1, cell] - bottom + 1] - 1, NORTH, SOUTH)

    cdef inline Py_ssize_t add_cell(self, int32_t i, int32_t j) noexcept:
        cdef int side
        self._cells[0, self.count], self._cells[1, self.count] = i, j
        for side in range(4):
            self.beside[self.count, side] = NONE
        self.count += 1
        return self.count - 1

    cdef inline void join(self, int32_t one, int32_t other, int there, int back) noexcept:
        self.beside[one, there], self.beside[other, back] = other, one

    cdef void find_heights(self) noexcept:
        """A mean point is off its cell's middle, so its height is too, by the slope of its neighbours."""
        cdef Py_ssize_t cell, axis, side
        cdef double a[3]
        cdef double b[3]
        cdef double area, rise, lowest, highest
        cdef const int32_t* beside
        for cell in range(self.count):
            beside = &self.beside[cell, 0]
            lowest = highest = self._heights[cell] = self._means[cell, 2]
            if (beside[EAST] | beside[WEST] | beside[NORTH] | beside[SOUTH]) < 0:
                continue
            for axis in range(3):
                a[axis] = self._means[beside[EAST], axis] - self._means[beside[WEST], axis]
                b[axis] = self._means[beside[NORTH], axis] - self._means[beside[SOUTH], axis]
            area = a[0] * b[1] - a[1] * b[0]
            if area <= 1:
                continue
            rise = (a[2] * b[1] - a[1] * b[2]) * (self._cells[0, cell] - self._means[cell, 0])
            rise += (a[0] * b[2] - a[2] * b[0]) * (self._cells[1, cell] - self._means[cell, 1])
            for side in range(4):  # no overshoot at the foot of a wall
                lowest = min(lowest, self._means[beside[side], 2])
                highest = max(highest, self._means[beside[side], 2])
            self._heights[cell] = min(max(self._heights[cell] + rise / area, lowest), highest)
            self._crowded[cell] = True

    cdef void find_buried(self) noexcept:
        cdef Py_ssize_t cell, side
        for cell in range(self.count):
            if self._crowded[cell]:
                self._buried[cell] = True
                for side in range(4):
                    self._buried[cell] &= self._crowded[self.beside[cell, side]]


cdef tuple sorted_into_lines(const double[:, :] points, double x0, double y0, double cell_size):
    """The points, in cells; where each line of them stops; the least i and j; and the span of j."""
    cdef int32_t[::1] lines = np.empty(points.shape[0], np.int32)
    cdef int32_t left = FARTHEST, right = -FARTHEST, bottom = FARTHEST, top = -FARTHEST, total = 0, row
    cdef Py_ssize_t point, line
    cdef double x, y
    for point in range(points.shape[0]):
        x, y = (points[point, 0] - x0) / cell_size, (points[point, 1] - y0) / cell_size
        lines[point] = cell_of(x) if fabs(x) < FARTHEST - 1 and fabs(y) < FARTHEST - 1 else FARTHEST
        if lines[point] != FARTHEST:
            left, right = min(left, lines[point]), max(right, lines[point])
            bottom, top = min(bottom, cell_of(y)), max(top, cell_of(y))

    cdef int32_t[::1] stops = np.zeros(max(right - left + 1, 0), np.int32)
    for point in range(points.shape[0]):
        if lines[point] != FARTHEST:
            stops[lines[point] - left] += 1
    for line in range(stops.shape[0]):
        stops[line], total = total, total + stops[line]

    cdef double[:, ::1] by_line = np.empty((total, 3))
    for point in range(points.shape[0]):
        if lines[point] != FARTHEST:
            row = stops[lines[point] - left]
            stops[lines[point] - left] += 1
            by_line[row, 0] = (points[point, 0] - x0) / cell_size
            by_line[row, 1] = (points[point, 1] - y0) / cell_size
            by_line[row, 2] = points[point, 2]
    return by_line.base, stops.base, left, bottom, max(top - bottom + 1, 0)


cdef inline int32_t cell_of(double place) noexcept:
    cdef int32_t towards_zero = <int32_t>(place + 0.5)
    return towards_zero - (place + 0.5 < towards_zero)
