"""Copy maps of the ground, the ledger and the loads out to Python, at a cost that follows the copy's size."""

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t

from .base.geometry cimport Frame, motion_between, plus, times, transform
from .base.relief cimport ABYSS
from .data.body cimport load_of
from .data.footprint cimport Footprint, Layer, point_in, soil_on
from .data.ground cimport (
    MASS_UNITS, TILE, Cells, Column, Ground, Tile, bank_top, column_at, find_cells, index_in_tile,
    unpressed_bank_top,
)
from .data.strata cimport stratum_at
from .data.world cimport quantum_volume
from .soil.compaction cimport relative_density

import numpy as np

ctypedef double (*Reader)(World* world, int i, int j, Column column) noexcept nogil


cdef object levels_in(World* world, rows, columns):
    """The ground in quanta, at two ranges of the site's indices."""
    result = np.empty((len(rows), len(columns)), np.int32)
    cdef int32_t[:, ::1] levels = result
    cdef Py_ssize_t first_i = rows.start, step_i = rows.step, first_j = columns.start, step_j = columns.step
    cdef Py_ssize_t row, column, count = levels.shape[1]
    for row in range(levels.shape[0]):
        column = 0
        while column < count:
            column += copy_across_tile(
                &world.ground, first_i + row * step_i, first_j + column * step_j, step_j,
                &levels[row, column], count - column,
            )
    return result


cdef inline Py_ssize_t copy_across_tile(
    Ground* ground, int i, int j, Py_ssize_t step, int32_t* levels, Py_ssize_t most
) noexcept:
    """From a column of the site, along j to the edge of its tile. Return how many levels that gave."""
    cdef const Cells* cells = find_cells(ground, i, j)
    cdef Py_ssize_t stride = ground.relief.stride_j, index
    cdef const int32_t* source = &ground.relief.levels[i * ground.relief.stride_i + j * stride]
    cdef Py_ssize_t to_edge = TILE - 1 - j % TILE if step > 0 else -(j % TILE)
    cdef Py_ssize_t count = min(to_edge // step + 1, most)
    if cells != NULL:
        source = &cells.surfaces[index_in_tile(i, j)]
        stride = 1
    for index in range(count):
        levels[index] = source[index * step * stride]
    return count


cdef object loose_in(World* world, rows, columns):
    """The depth of loose soil in quanta, likewise."""
    result = np.empty((len(rows), len(columns)), np.int32)
    cdef int32_t[:, ::1] depths = result
    cdef Py_ssize_t first_i = rows.start, step_i = rows.step, first_j = columns.start, step_j = columns.step
    cdef Py_ssize_t row, column
    cdef Column ground
    for row in range(depths.shape[0]):
        for column in range(depths.shape[1]):
            ground = column_at(&world.ground, first_i + row * step_i, first_j + column * step_j)
            depths[row, column] = ground.surface - bank_top(ground)
    return result


cdef object materials_in(World* world, rows, columns):
    return map_of(world, rows, columns, top_material)


cdef object compaction_in(World* world, rows, columns):
    return map_of(world, rows, columns, relative_density)


cdef double top_material(World* world, int i, int j, Column column) noexcept nogil:
    return stratum_at(world, i, j, unpressed_bank_top(column))


cdef inline object map_of(World* world, rows, columns, Reader read):
    """With NaN in holes."""
    result = np.empty((len(rows), len(columns)))
    cdef double[:, ::1] values = result
    cdef Py_ssize_t first_i = rows.start, step_i = rows.step, first_j = columns.start, step_j = columns.step
    cdef Py_ssize_t row, column
    cdef Column ground
    cdef int i, j
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            i, j = first_i + row * step_i, first_j + column * step_j
            ground = column_at(&world.ground, i, j)
            values[row, column] = NAN if ground.surface == ABYSS else read(world, i, j, ground)
    return result


cdef tuple ledger_of(World* world):
    """The fields of a `Ledger`. The excess of mass that is not on the ground has been taken from it."""
    cdef int64_t carried = 0, excess = 0, top_soil = world.books.loosened, lost = world.books.lost.excess
    cdef int64_t ground = world.ground.gain + world.books.compacted - world.books.swollen
    cdef double volume = quantum_volume(world)
    cdef size_t index
    for index in range(world.bodies.size()):
        carried += world.bodies[index].weighed
        excess += world.loads[index].excess
    for index in range(world.dug.size()):
        top_soil -= world.dug[index]
    dug = [(top_soil + world.ground.scraped) * volume]
    for index in range(world.dug.size()):
        dug.append(world.dug[index] * volume)
    return (
        as_top_bank(world, world.books.poured, 0), as_top_bank(world, ground, -excess - lost),
        as_top_bank(world, carried, excess), as_top_bank(world, world.books.left, lost), tuple(dug),
    )


cdef inline double as_top_bank(World* world, int64_t room, int64_t excess) noexcept:
    """The m³ of the top soil's bank that weigh as much as some spoil."""
    return (room + excess / <double>MASS_UNITS) * quantum_volume(world) / (1 + world.material.swell)


cdef list windows_changed(World* world, uint64_t since):
    cdef Tile* tile
    cdef size_t index
    windows = []
    for index in range(world.ground.tiles.size() if since < world.ground.revision else 0):
        tile = &world.ground.tiles[index]
        if tile.revision > since:
            rows = slice(tile.i, min(tile.i + TILE, world.ground.relief.ni))
            windows.append((rows, slice(tile.j, min(tile.j + TILE, world.ground.relief.nj))))
    return windows


cdef object array_of(Vec a):
    return np.array((a.x + 0.0, a.y + 0.0, a.z + 0.0))  # with no negative zero


cdef object load_surface(World* world, Body* body):
    cdef Footprint* load = load_of(body)
    cdef Frame to_site = motion_between(&load.frame, &body.frame)
    cdef Layer* layer
    cdef Vec point
    cdef size_t index, count = 0
    result = np.empty((load.layers.size(), 3))
    cdef double[:, ::1] points = result
    for index in range(load.layers.size()):
        layer = &load.layers[index]
        if soil_on(layer) > 0:
            point = transform(&to_site, point_in(layer, layer.surface))
            point = plus(times(point, world.cell_size), world.origin)
            points[count, 0], points[count, 1], points[count, 2] = point.x, point.y, point.z
            count += 1
    return result[:count]
