from libc.stdint cimport int64_t

from .lattice cimport Lattice, Pocket, Tile
from .world cimport World


cdef void mark_changed(Lattice* lattice, Tile* tile) noexcept nogil
cdef int64_t ground_gain(World* world) noexcept nogil
cdef int64_t highest_in_tile(World* world, int tile_i, int tile_j) noexcept nogil
cdef Pocket* ground_near(Lattice* lattice, int i, int j) noexcept nogil
