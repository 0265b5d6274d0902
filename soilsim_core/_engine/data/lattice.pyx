"""Make tiles of columns from the survey as they are needed, and join them to their neighbours."""

from ..base.relief cimport ABYSS, is_on_site

cdef enum:
    TABLE_MARGIN = 4  # spare tiles on each side, so that a growing table is seldom copied


cdef Tile* make_tile(Lattice* lattice, int tile_i, int tile_j) noexcept nogil:
    cdef Tile* tile
    cdef Pocket* ground
    cdef int index

    ensure(find_tile(lattice, tile_i, tile_j) == NULL)
    lattice.tiles.emplace_back()
    tile = &lattice.tiles.back()
    for index in range(TILE_AREA):
        ground = &tile.ground[index]
        lay_ground(lattice, ground, tile_i * TILE + index // TILE, tile_j * TILE + index % TILE)
        tile.histories[index] = History(ground.surface, ABYSS)
        lattice.has_bank |= ground.floor != ABYSS
        ground.column = entry_in(tile, ground.i, ground.j)
        ground.column[0] = ground
        tile.first_volume += ground.surface

    if not (0 <= tile_i - lattice.table_i < lattice.table_ni
            and 0 <= tile_j - lattice.table_j < lattice.table_nj):
        grow_table(lattice)
    enter_in_table(lattice, tile)
    join_rims(lattice, tile)
    return tile


cdef void lay_ground(Lattice* lattice, Pocket* ground, int i, int j) noexcept nogil:
    """As it was surveyed."""
    ground.i, ground.j = i, j
    ground.below = NULL
    ground.surface = surveyed_level(&lattice.relief, i, j)
    ground.bottom = ground.top = ground.floor = ABYSS
    ground.ceiling = SKY
    if ground.surface == ABYSS:
        ground.owner = HOLE if is_on_site(&lattice.relief, i, j) else VOID
        return
    ground.owner = GROUND
    if lattice.is_all_bank or not is_gentle(lattice, ground):
        ground.floor = ground.surface


cdef inline bint is_gentle(Lattice* lattice, const Pocket* ground) noexcept nogil:
    cdef int32_t beside
    cdef int direction
    if not (lattice.relief.stride_i or lattice.relief.stride_j):
        return True
    for direction in range(8):
        beside = surveyed_level(&lattice.relief, ground.i + STEP_I[direction], ground.j + STEP_J[direction])
        if beside != ABYSS and ground.surface - beside > lattice.gentle[direction & 1]:
            return False
    return True


cdef inline Pocket** entry_in(Tile* tile, int i, int j) noexcept nogil:
    """For a column in the tile or on its rim."""
    ensure(-1 <= i - tile.ground[0].i <= TILE and -1 <= j - tile.ground[0].j <= TILE)
    return &tile.tops[(i - tile.ground[0].i + 1) * RIMMED + (j - tile.ground[0].j + 1)]


cdef void join_rims(Lattice* lattice, Tile* tile) noexcept nogil:
    cdef int first_i = tile.ground[0].i, first_j = tile.ground[0].j, along
    lattice.unmade.bottom, lattice.unmade.marked = SKY, True
    for along in range(-1, TILE + 1):
        fill_rim(lattice, tile, first_i + along, first_j - 1)
        fill_rim(lattice, tile, first_i + along, first_j + TILE)
        fill_rim(lattice, tile, first_i - 1, first_j + along)
        fill_rim(lattice, tile, first_i + TILE, first_j + along)
    for along in range(TILE):
        copy_to_rims(lattice, &tile.ground[along])
        copy_to_rims(lattice, &tile.ground[along + TILE_AREA - TILE])
        copy_to_rims(lattice, &tile.ground[along * TILE])
        copy_to_rims(lattice, &tile.ground[along * TILE + TILE - 1])


cdef void fill_rim(Lattice* lattice, Tile* tile, int i, int j) noexcept nogil:
    cdef Tile* neighbour = find_tile(lattice, i >> TILE_BITS, j >> TILE_BITS)
    entry_in(tile, i, j)[0] = &lattice.unmade if neighbour == NULL else entry_in(neighbour, i, j)[0]


cdef void copy_to_rims(Lattice* lattice, Pocket* top) noexcept nogil:
    cdef Tile* tile
    cdef int tile_i, tile_j
    for tile_i in range((top.i - 1) >> TILE_BITS, ((top.i + 1) >> TILE_BITS) + 1):
        for tile_j in range((top.j - 1) >> TILE_BITS, ((top.j + 1) >> TILE_BITS) + 1):
            tile = find_tile(lattice, tile_i, tile_j)
            if tile != NULL:
                entry_in(tile, top.i, top.j)[0] = top


cdef void grow_table(Lattice* lattice) noexcept nogil:
    cdef int low_i = SKY, low_j = SKY, high_i = ABYSS, high_j = ABYSS
    cdef size_t index
    cdef Pocket* first
    for index in range(lattice.tiles.size()):
        first = &lattice.tiles[index].ground[0]
        low_i, high_i = min(low_i, first.i), max(high_i, first.i)
        low_j, high_j = min(low_j, first.j), max(high_j, first.j)
    lattice.table_i = (low_i >> TILE_BITS) - TABLE_MARGIN
    lattice.table_j = (low_j >> TILE_BITS) - TABLE_MARGIN
    lattice.table_ni = (high_i >> TILE_BITS) + TABLE_MARGIN + 1 - lattice.table_i
    lattice.table_nj = (high_j >> TILE_BITS) + TABLE_MARGIN + 1 - lattice.table_j
    lattice.table.assign(lattice.table_ni * lattice.table_nj, NULL)
    for index in range(lattice.tiles.size()):
        enter_in_table(lattice, &lattice.tiles[index])


cdef void enter_in_table(Lattice* lattice, Tile* tile) noexcept nogil:
    cdef int row = (tile.ground[0].i >> TILE_BITS) - lattice.table_i
    cdef int column = (tile.ground[0].j >> TILE_BITS) - lattice.table_j
    lattice.table[row * lattice.table_nj + column] = tile
