"""Copy the ground's heights and the bodies' loads out to Python, at a cost that follows the copy's size."""

from libc.stdint cimport int32_t

from .base.geometry cimport Frame, Vec, motion_between, plus, times, transform
from .data.body cimport Footprint, load_of, point_in
from .data.lattice cimport TILE, Pocket, Tile, depth, find_ground, ground_level
from .soil.bank cimport bank_top

import numpy as np


cdef object levels_in(World* world, rows, columns):
    """The ground in quanta, at two ranges of the site's indices."""
    result = np.empty((len(rows), len(columns)), np.int32)
    cdef int32_t[:, ::1] levels = result
    cdef Py_ssize_t first_i = rows.start, step_i = rows.step, first_j = columns.start, step_j = columns.step
    cdef Py_ssize_t row, column
    for row in range(levels.shape[0]):
        for column in range(levels.shape[1]):
            levels[row, column] = ground_level(&world.site, first_i + row * step_i, first_j + column * step_j)
    return result


cdef object loose_in(World* world, rows, columns):
    """The depth of loose soil in quanta, likewise."""
    result = np.zeros((len(rows), len(columns)), np.int32)
    cdef int32_t[:, ::1] depths = result
    cdef Py_ssize_t first_i = rows.start, step_i = rows.step, first_j = columns.start, step_j = columns.step
    cdef Py_ssize_t row, column
    cdef Pocket* ground
    for row in range(depths.shape[0]):
        for column in range(depths.shape[1]):
            ground = find_ground(&world.site, first_i + row * step_i, first_j + column * step_j)
            if ground != NULL:
                depths[row, column] = ground.surface - bank_top(ground)
    return result


cdef list windows_changed(World* world, uint64_t since):
    cdef Tile* tile = world.site.newest
    cdef int i, j
    windows = []
    while tile != NULL and tile.revision > since:
        i, j = tile.ground[0].i, tile.ground[0].j
        rows = slice(i, min(i + TILE, world.site.relief.ni))
        windows.append((rows, slice(j, min(j + TILE, world.site.relief.nj))))
        tile = tile.older
    return windows


cdef object load_surface(World* world, Body* body):
    cdef Footprint* load = load_of(body)
    cdef Frame to_site = motion_between(&load.frame, &body.frame)
    cdef Pocket* pocket
    cdef Vec point
    cdef size_t index, count = 0
    result = np.empty((load.pockets.size(), 3))
    cdef double[:, ::1] points = result
    for index in range(load.pockets.size()):
        pocket = &load.pockets[index]
        if depth(pocket) > 0:
            point = transform(&to_site, point_in(pocket, pocket.surface))
            point = plus(times(point, world.cell_size), world.origin)
            points[count, 0], points[count, 1], points[count, 2] = point.x, point.y, point.z
            count += 1
    return result[:count]
