"""Work out the room that soil gains as it comes loose: each stratum's swell, and what pressing had taken."""

from libc.math cimport ceil, llround

from ..base.area cimport Area, overlap
from ..base.material cimport Material
from ..data.ground cimport (
    MASS_UNITS, Pressed, Tile, change_pressed, columns_of, find_tile, index_in_tile, pressed_in, tiles_over,
)
from ..data.patch cimport Patch, ground_under, i_of, j_of, row_at
from ..data.strata cimport (
    Band, band_over, material_of_stratum, next_band, room_above, share_as_bank, share_at_densest,
    thickness_under,
)
from ..data.world cimport wake_raised


cdef int64_t loosen_bands(World* world, const Pocket* ground, int64_t low, int64_t high) noexcept nogil:
    """Book the bank that lay between two levels before any pressing. Return the room that swelling adds."""
    cdef int i = i_of(&world.scratch.patch, ground), j = j_of(&world.scratch.patch, ground)
    cdef Band band = band_over(world, i, j, low)
    cdef const Material* material
    cdef int64_t added = 0, thickness, swelling
    while band.low < high:
        material, thickness = material_of_stratum(world, band.stratum), thickness_under(band, high)
        swelling = book_loosened(world, thickness, material.swell)
        added += swelling
        if band.stratum:
            world.dug[band.stratum - 1] += thickness
            add_to_pool(world, material, thickness, thickness + swelling)
        band = next_band(world, i, j, band)
    return added


cdef void add_to_pool(World* world, const Material* material, int64_t thickness, int64_t room) noexcept nogil:
    """Its mass follows from the bank. The shares go by its room as rounded, so that they mix truly."""
    cdef const Material* top = &world.material
    cdef double ratio = material.loose_density / top.loose_density
    cdef int64_t excess = llround(thickness * (1 + material.swell) * MASS_UNITS * (ratio - 1))
    world.books.excess += excess
    world.pool.excess += excess
    world.pool.as_bank += room * (share_as_bank(material) - share_as_bank(top))
    world.pool.at_densest += room * (share_at_densest(material) - share_at_densest(top))


cdef int64_t loosen_bank(World* world, const Pocket* ground, int64_t level) noexcept nogil:
    """From its floor down to `level`. What was pressed into the bank is at its top, and comes out first."""
    cdef int i = i_of(&world.scratch.patch, ground), j = j_of(&world.scratch.patch, ground)
    cdef int64_t sunk = pressed_in(find_tile(&world.ground, i, j), index_in_tile(i, j)).sunk, freed = 0
    if sunk:
        freed = min(sunk, <int64_t>ceil((ground.floor - level) * world.most_compaction))
        change_pressed(&world.ground, i, j).sunk -= freed
        world.books.compacted -= freed
    return freed + loosen_bands(world, ground, level + sunk - freed, ground.floor + sunk)


cdef int64_t loosen_fill(World* world, const Pocket* ground, int64_t level) noexcept nogil:
    """For loose soil that is taken away above `level`. Return the room that had been pressed out of it."""
    cdef int i = i_of(&world.scratch.patch, ground), j = j_of(&world.scratch.patch, ground)
    if not is_cut_into(pressed_in(find_tile(&world.ground, i, j), index_in_tile(i, j)), level):
        return 0
    cdef Pressed* pressed = change_pressed(&world.ground, i, j)
    cdef int64_t freed = room_above(pressed[0], ground.floor, level)
    pressed.lower -= max(freed - pressed.upper, 0)
    pressed.upper = max(pressed.upper - freed, 0)
    pressed.base, pressed.top = min(pressed.base, level), level
    world.books.compacted -= freed
    return freed


cdef inline bint is_cut_into(Pressed pressed, int64_t level) noexcept nogil:
    return (pressed.upper or pressed.lower) and level < pressed.top


cdef void loosen_slid_fill(World* world) noexcept nogil:
    """Sliding knows nothing of compaction. So where fill has slid away, its room is given back now."""
    cdef const Patch* patch = &world.scratch.patch
    cdef Area tiles = tiles_over(patch.area), area
    cdef Pocket* ground
    cdef Tile* tile
    cdef int tile_i, tile_j, i, j
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            area = overlap(patch.area, columns_of(tile_i, tile_j))
            tile = find_tile(&world.ground, area.i, area.j)
            if tile == NULL or tile.pressed.read() == NULL:
                continue
            for i in range(area.i, area.end_i):
                for j in range(area.j, area.end_j):
                    ground = ground_under(&row_at(patch, i)[j])
                    if is_cut_into(pressed_in(tile, index_in_tile(i, j)), ground.surface):
                        swell_in_place(world, ground, loosen_fill(world, ground, ground.surface))
                        wake_raised(world, ground)
