"""Lay a roof over each block of ground, and forget those whose ground has changed."""

from libc.stdint cimport INT16_MAX, int64_t

from ..base.area cimport Area
from ..base.relief cimport ABYSS
from ..data.ground cimport TILE, TILE_BITS, Tile, highest_in
from .surface cimport corner_level

import numpy as np


cdef class Roofs:
    def __init__(self, int ni, int nj):
        cdef Py_ssize_t count = 0
        cdef int rank
        for rank in range(LEAST_RANK, RANKS, RANK_STEP):
            self.rows[rank], self.columns[rank] = (ni >> rank) + 1, (nj >> rank) + 1
            count += self.rows[rank] * self.columns[rank]
            if rank <= TILE_BITS + RANK_STEP or max(ni, nj) >> rank:
                self.top_rank = rank
        self.storage = np.zeros(count, np.int64)  # which takes memory only where it is written
        cdef int64_t[::1] values = self.storage
        cdef Roof* next = <Roof*>&values[0]
        for rank in range(LEAST_RANK, RANKS, RANK_STEP):
            self.known[rank] = next
            next += self.rows[rank] * self.columns[rank]

    cdef void catch_up(self, Ground* ground) noexcept nogil:
        cdef Tile* tile
        cdef size_t index
        cdef int rank, row, column, end_row, end_column
        for index in range(ground.tiles.size() if ground.revision != self.revision else 0):
            tile, rank = &ground.tiles[index], LEAST_RANK
            while tile.revision > self.revision and rank <= self.top_rank:
                end_row = min(((tile.i + TILE) >> rank) + 1, self.rows[rank])
                end_column = min(((tile.j + TILE) >> rank) + 1, self.columns[rank])
                for row in range(tile.i >> rank, end_row):
                    for column in range(tile.j >> rank, end_column):
                        self.known[rank][row * self.columns[rank] + column].level = 0
                rank += RANK_STEP
        self.revision = ground.revision


cdef Roof find_roof(Ground* ground, int i, int j, int side) noexcept nogil:
    cdef Roof roof = Roof(ABYSS, 0, 0)
    if side > TILE:  # level, from the peaks of whole tiles, which all copies of a simulator share
        roof.level = highest_in(ground, Area(max(i - 1, 0), max(j - 1, 0), i + side, j + side))
    else:
        roof = sloping_roof(ground, i, j, side)
    roof.level = (roof.level + 1) | 1
    return roof


cdef inline Roof sloping_roof(Ground* ground, int i, int j, int side) noexcept nogil:
    """A plane that is over the corners of a square is over all of it. With holes, it is level."""
    cdef int64_t first = corner_level(ground, i, j), last = corner_level(ground, i + side, j + side)
    cdef int64_t across = <int64_t>corner_level(ground, i + side, j) - corner_level(ground, i, j + side)
    cdef int rise_i = min(max((last - first + across) // (2 * side), -INT16_MAX), INT16_MAX)
    cdef int rise_j = min(max((last - first - across) // (2 * side), -INT16_MAX), INT16_MAX)
    cdef int32_t level, lowest = first, highest = ABYSS, sloping = ABYSS
    cdef int row, column
    for row in range(side + 1):
        for column in range(side + 1):
            level = corner_level(ground, i + row, j + column)
            lowest, highest = min(lowest, level), max(highest, level)
            sloping = max(sloping, level - rise_i * row - rise_j * column)
    return Roof(highest, 0, 0) if lowest == ABYSS else Roof(sloping, rise_i, rise_j)
