# The ground as a continuous surface: bilinear between the centres of cells, and level beyond the outermost.
#
# Square (i, j) lies between the centres of the columns i - 1 and i, and j - 1 and j. So in the coordinates
# of squares, a point is half a cell further along x and y than on the site's lattice.

from libc.stdint cimport int32_t

from ..base.geometry cimport round_down
from ..base.relief cimport ABYSS, SKY
from ..data.directions cimport STEP_I, STEP_J
from ..data.ground cimport TILE, Cells, Ground, find_cells, ground_level, index_in_tile


cdef struct Square:
    # Its level in quanta is base + along_u * u + along_v * v + twist * u * v, for u and v from 0 to 1.
    double base, along_u, along_v, twist


cdef inline Square square_of(const int32_t* row, const int32_t* next_row, Py_ssize_t step) noexcept nogil:
    cdef double a = row[0], b = next_row[0], c = row[step], d = next_row[step]
    return Square(a, b - a, c - a, d - c - (b - a))


cdef inline double level_in(const Square* square, double u, double v) noexcept nogil:
    return square.base + square.along_u * u + (square.along_v + square.twist * u) * v


cdef inline bint read_square(Ground* ground, int i, int j, Square* square) noexcept nogil:
    """Return whether a corner is a hole. `square` is then only of use over the others."""
    cdef const Cells* cells
    cdef const int32_t* row
    cdef Py_ssize_t down = TILE, step = 1
    if not (i & (TILE - 1) and j & (TILE - 1) and i < ground.relief.ni and j < ground.relief.nj):
        return read_odd_square(ground, i, j, square)
    cells = find_cells(ground, i, j)
    if cells != NULL:
        row = &cells.surfaces[index_in_tile(i - 1, j - 1)]
    else:
        down, step = ground.relief.stride_i, ground.relief.stride_j
        row = &ground.relief.levels[(i - 1) * down + (j - 1) * step]
    if min(row[0], row[step], row[down], row[down + step]) == ABYSS:
        return read_odd_square(ground, i, j, square)
    square[0] = square_of(row, row + down, step)
    return False


cdef inline int32_t corner_level(Ground* ground, int i, int j) noexcept nogil:
    """At the first corner of a square."""
    return ground_level(
        ground, min(max(i - 1, 0), ground.relief.ni - 1), min(max(j - 1, 0), ground.relief.nj - 1)
    )


cdef inline bint read_odd_square(Ground* ground, int i, int j, Square* square) noexcept nogil:
    """One that spans tiles, or lies at the site's edge or at a hole."""
    cdef int32_t levels[4]
    cdef int corner, row, column
    cdef bint has_hole = False
    for corner in range(4):
        row = min(max(i - 1 + (corner >> 1), 0), ground.relief.ni - 1)
        column = min(max(j - 1 + (corner & 1), 0), ground.relief.nj - 1)
        levels[corner] = ground_level(ground, row, column)
        if levels[corner] == ABYSS:
            levels[corner], has_hole = lowest_beside(ground, row, column), True
    square[0] = square_of(levels, levels + 2, 1)
    return has_hole


cdef inline int32_t lowest_beside(Ground* ground, int i, int j) noexcept nogil:
    """It stands in for a hole's level. The same in each square, it leaves no crack, and tops no corner."""
    cdef int32_t lowest = SKY, level
    cdef int direction
    for direction in range(8):
        level = ground_level(ground, i + STEP_I[direction], j + STEP_J[direction])
        lowest = min(lowest, SKY if level == ABYSS else level)
    return ABYSS if lowest == SKY else lowest


cdef inline bint is_over_hole(Ground* ground, double x, double y) noexcept nogil:
    """For a point on the site or on its edge, in the coordinates of squares."""
    cdef int i = min(max(round_down(x - 0.5), 0), ground.relief.ni - 1)
    return ground_level(ground, i, min(max(round_down(y - 0.5), 0), ground.relief.nj - 1)) == ABYSS
