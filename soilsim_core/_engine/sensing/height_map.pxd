# Sample the ground on a level grid that travels and yaws with a pose.

from libc.math cimport NAN, sqrt

from ..base.geometry cimport Frame, Pose, Vec, plus, times
from ..base.relief cimport QUANTA
from ..bodies.path cimport frame_of
from ..data.world cimport World
from .surface cimport Square, is_over_hole, level_in, read_square


cdef struct Sampling:
    int rows, columns  # ahead, and to the left
    double spacing, ahead, left  # metres: between samples, and from the pose to their middle


cdef inline void sample_heights(
    World* world, const Pose* pose, const Sampling* grid, double* heights
) noexcept nogil:
    """In metres above the pose, and NaN where there is no ground."""
    cdef Frame frame = frame_of(world, pose)
    cdef Vec ahead = level_heading(&frame), left = Vec(-ahead.y, ahead.x, 0), start
    cdef double spacing = grid.spacing / world.cell_size, quantum = world.cell_size / QUANTA
    cdef double first_ahead = grid.ahead / world.cell_size - (grid.rows - 1) * spacing / 2
    cdef double first_left = grid.left / world.cell_size - (grid.columns - 1) * spacing / 2
    cdef double end_x = world.ground.relief.ni + 0.5, end_y = world.ground.relief.nj + 0.5
    cdef double datum = world.origin.z - pose.position.z, x, y
    cdef Vec corner = plus(plus(frame.origin, Vec(0.5, 0.5, 0)), times(left, first_left))
    cdef Vec step = times(left, spacing)
    cdef Square square
    cdef int row, column, i, j
    for row in range(grid.rows):
        start = plus(corner, times(ahead, first_ahead + row * spacing))
        for column in range(grid.columns):
            x, y = start.x + column * step.x, start.y + column * step.y
            heights[column] = NAN
            if 0.5 <= x <= end_x and 0.5 <= y <= end_y:
                i, j = <int>x, <int>y
                if not (read_square(&world.ground, i, j, &square) and is_over_hole(&world.ground, x, y)):
                    heights[column] = level_in(&square, x - i, y - j) * quantum + datum
        heights += grid.columns


cdef inline Vec level_heading(const Frame* frame) noexcept nogil:
    """At right angles to its y axis, about which a bucket may pitch all the way over. Else along its x."""
    cdef Vec way = Vec(frame.y.y, -frame.y.x, 0)
    if way.x * way.x + way.y * way.y < 1e-6:
        way = Vec(frame.x.x, frame.x.y, 0)
    return times(way, 1 / sqrt(way.x * way.x + way.y * way.y))
