"""Find the highest level of each block of ground, and forget those that have changed."""

from ..base.area cimport Area
from ..data.ground cimport TILE, TILE_BITS, Tile, ground_level, highest_in

import numpy as np


cdef class Peaks:
    def __init__(self, int ni, int nj):
        cdef Py_ssize_t count = 0
        cdef int rank
        for rank in range(LEAST_RANK, RANKS):
            self.rows[rank], self.columns[rank] = (ni >> rank) + 1, (nj >> rank) + 1
            count += self.rows[rank] * self.columns[rank]
        self.top_rank = max(int(max(ni, nj)).bit_length(), TILE_BITS)
        self.storage = np.zeros(count, np.int32)  # which takes memory only where it is written
        cdef int32_t[::1] values = self.storage
        self.known[LEAST_RANK] = &values[0]
        for rank in range(LEAST_RANK + 1, RANKS):
            self.known[rank] = self.known[rank - 1] + self.rows[rank - 1] * self.columns[rank - 1]

    cdef void catch_up(self, Ground* ground) noexcept nogil:
        cdef Tile* tile
        cdef size_t index
        cdef int rank, row, column, end_row, end_column
        for index in range(ground.tiles.size() if ground.revision != self.revision else 0):
            tile = &ground.tiles[index]
            for rank in range(LEAST_RANK, self.top_rank + 1 if tile.revision > self.revision else 0):
                end_row = min(((tile.i + TILE) >> rank) + 1, self.rows[rank])
                end_column = min(((tile.j + TILE) >> rank) + 1, self.columns[rank])
                for row in range(tile.i >> rank, end_row):
                    for column in range(tile.j >> rank, end_column):
                        self.known[rank][row * self.columns[rank] + column] = 0
        self.revision = ground.revision

    cdef int32_t find(self, Ground* ground, int rank, int row, int column) noexcept nogil:
        cdef int side = 1 << rank
        cdef Area area = Area(row * side - 1, column * side - 1, (row + 1) * side, (column + 1) * side)
        cdef int32_t highest = ABYSS
        cdef int i, j
        if rank > TILE_BITS:  # from whole tiles, whose peaks all copies of a simulator share
            return highest_in(ground, Area(max(area.i, 0), max(area.j, 0), area.end_i, area.end_j))
        if rank == LEAST_RANK:
            for i in range(area.i, area.end_i):
                for j in range(area.j, area.end_j):
                    highest = max(highest, ground_level(ground, i, j))
            return highest
        for i in range(2 * row, min(2 * row + 2, self.rows[rank - 1])):
            for j in range(2 * column, min(2 * column + 2, self.columns[rank - 1])):
                highest = max(highest, peak_of(self, ground, rank - 1, i, j))
        return highest
