"""Track which tiles of ground have changed, and find its volume, its highest point and a hole's edge."""

from ..base.assertions cimport ensure
from ..base.constants cimport WIDEST_SEARCH
from ..base.relief cimport ABYSS, SKY, Relief, is_on_site, surveyed_level
from .lattice cimport TILE, TILE_AREA, TILE_BITS, find_tile, ground_at


cdef void mark_changed(Lattice* lattice, Tile* tile) noexcept nogil:
    tile.revision, tile.is_summed = lattice.revision, False
    if tile == lattice.newest:
        return
    if tile.newer != NULL:
        tile.newer.older = tile.older
    if tile.older != NULL:
        tile.older.newer = tile.newer
    if lattice.newest != NULL:
        lattice.newest.newer = tile
    tile.newer = NULL
    tile.older, lattice.newest = lattice.newest, tile


cdef int64_t ground_gain(World* world) noexcept nogil:
    """Since the start. Only the tiles that have changed since the last call are summed."""
    cdef Tile* tile = world.site.newest
    while tile != NULL and tile.revision > world.gain_revision:
        sum_up(tile)
        world.gain += tile.gain - tile.booked_gain
        tile.booked_gain, tile = tile.gain, tile.older
    world.gain_revision = 0 if world.site.newest == NULL else world.site.newest.revision
    return world.gain


cdef void sum_up(Tile* tile) noexcept nogil:
    cdef int64_t highest = ABYSS, volume = 0
    cdef int index
    if tile.is_summed:
        return
    for index in range(TILE_AREA):
        highest = max(highest, tile.ground[index].surface)
        volume += tile.ground[index].surface
    tile.highest, tile.gain, tile.is_summed = highest, volume - tile.first_volume, True


cdef int64_t highest_in_tile(World* world, int tile_i, int tile_j) noexcept nogil:
    """For a tile that is at least in part on the site."""
    cdef Relief* relief = &world.site.relief
    cdef Tile* tile = find_tile(&world.site, tile_i, tile_j)
    cdef int row = (relief.nj + TILE - 1) >> TILE_BITS, entry = tile_i * row + tile_j, i, j
    ensure(is_on_site(relief, tile_i * TILE, tile_j * TILE))
    if tile != NULL:
        sum_up(tile)
        return tile.highest
    if world.peaks.empty():
        world.peaks.assign(((relief.ni + TILE - 1) >> TILE_BITS) * row, SKY)
    if world.peaks[entry] == SKY:
        world.peaks[entry] = ABYSS
        for i in range(tile_i * TILE, (tile_i + 1) * TILE):
            for j in range(tile_j * TILE, (tile_j + 1) * TILE):
                world.peaks[entry] = max(world.peaks[entry], surveyed_level(relief, i, j))
    return world.peaks[entry]


cdef Pocket* ground_near(Lattice* lattice, int i, int j) noexcept nogil:
    """The ground nearest to a column, or else its own. NULL beyond the site, and far inside a hole."""
    cdef int least = WIDEST_SEARCH * WIDEST_SEARCH + 1, ring = 1, best_i = 0, best_j = 0, di, dj
    if not is_on_site(&lattice.relief, i, j):
        return NULL
    while ring * ring < least:
        for di in range(-ring, ring + 1):
            dj = -ring
            while dj <= ring:
                if di * di + dj * dj < least and surveyed_level(&lattice.relief, i + di, j + dj) != ABYSS:
                    least, best_i, best_j = di * di + dj * dj, di, dj
                dj += 1 if di * di == ring * ring else 2 * ring
        ring += 1
    i, j = i + best_i, j + best_j
    if surveyed_level(&lattice.relief, i, j) == ABYSS:
        return NULL
    return ground_at(lattice, i, j)
