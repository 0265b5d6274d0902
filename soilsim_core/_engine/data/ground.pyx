"""Make tiles of ground as soil moves in them, and find its highest point, its changes and a hole's edge."""

from ..base.area cimport around, contains, grown, hull, is_empty, overlap
from ..base.assertions cimport ensure
from ..base.constants cimport WIDEST_SEARCH
from ..base.relief cimport SKY, is_on_site
from .directions cimport STEP_I, STEP_J

cdef enum:
    TABLE_MARGIN = 2  # spare tiles on each side, so that a growing table is seldom filled anew


cdef void lay_as_surveyed(const Ground* ground, Cells* cells, Area area) noexcept nogil:
    """For an area within one tile."""
    cdef Relief relief = ground.relief
    cdef bint is_all_bank = ground.is_all_bank, is_flat = not (relief.stride_i or relief.stride_j)
    cdef int32_t level, floor, lowest = SKY, highest_floor = ABYSS
    cdef int i, j, start
    for i in range(area.i, area.end_i):
        start = index_in_tile(i, area.j) - area.j
        for j in range(area.j, area.end_j):
            level = surveyed_level(&relief, i, j)
            floor = level if is_all_bank or not (is_flat or is_gentle(ground, i, j)) else ABYSS
            cells.surfaces[start + j], cells.floors[start + j] = level, floor
            cells.histories[start + j] = History(level, ABYSS)
            lowest, highest_floor = min(lowest, level), max(highest_floor, floor)
    cells.has_bank, cells.has_holes = highest_floor != ABYSS, lowest == ABYSS


cdef inline bint is_gentle(const Ground* ground, int i, int j) noexcept nogil:
    """Towards all its neighbours. One beyond the site is read as the nearest that is on it."""
    cdef const Relief* relief = &ground.relief
    if not is_on_site(relief, i, j):
        return True
    cdef const int32_t* own = &relief.levels[i * relief.stride_i + j * relief.stride_j]
    cdef Py_ssize_t rows[3]
    cdef Py_ssize_t columns[3]
    cdef int32_t beside
    cdef bint is_steep = False
    cdef int direction
    rows[0], rows[1], rows[2] = -relief.stride_i * (i > 0), 0, relief.stride_i * (i + 1 < relief.ni)
    columns[0], columns[1], columns[2] = -relief.stride_j * (j > 0), 0, relief.stride_j * (j + 1 < relief.nj)
    for direction in range(8):
        beside = own[rows[1 + STEP_I[direction]] + columns[1 + STEP_J[direction]]]
        is_steep |= (own[0] - <int64_t>beside > ground.gentle[direction & 1]) & (beside != ABYSS)
    return not is_steep


cdef Cells* change_tile(Ground* ground, int i, int j) noexcept nogil:
    """The cells around a column, for the caller to change at the ground's present revision."""
    cdef Tile* tile = tile_at(ground, i, j)
    tile.revision, tile.highest = ground.revision, SKY
    if tile.cells.read() == NULL:
        lay_as_surveyed(ground, tile.cells.write(), columns_of(i >> TILE_BITS, j >> TILE_BITS))
    return tile.cells.write()


cdef Pressed* change_pressed(Ground* ground, int i, int j) noexcept nogil:
    """A column's, for the caller to change along with its cells."""
    change_tile(ground, i, j)
    return &find_tile(ground, i, j).pressed.write().columns[index_in_tile(i, j)]


cdef Tile* tile_at(Ground* ground, int i, int j) noexcept nogil:
    cdef Tile* tile = find_tile(ground, i, j)
    cdef Area place = around(i >> TILE_BITS, j >> TILE_BITS, 0)
    ensure(is_on_site(&ground.relief, i, j))
    if tile != NULL:
        return tile
    if not contains(ground.tabled, place):
        make_table(ground, hull(ground.tabled, grown(place, TABLE_MARGIN)))
    ground.tiles.resize(ground.tiles.size() + 1)
    tile = &ground.tiles.back()
    tile.i, tile.j = place.i * TILE, place.j * TILE
    enter_in_table(ground, ground.tiles.size() - 1)
    return tile


cdef void make_table(Ground* ground, Area tabled) noexcept nogil:
    cdef size_t index
    ground.tabled = tabled
    ground.table.assign((tabled.end_i - tabled.i) * (tabled.end_j - tabled.j), -1)
    for index in range(ground.tiles.size()):
        enter_in_table(ground, index)


cdef void enter_in_table(Ground* ground, size_t index) noexcept nogil:
    cdef int row = (ground.tiles[index].i >> TILE_BITS) - ground.tabled.i
    cdef int column = (ground.tiles[index].j >> TILE_BITS) - ground.tabled.j
    ground.table[row * (ground.tabled.end_j - ground.tabled.j) + column] = index


cdef void restore_ground(Ground* ground, Ground* saved) noexcept nogil:
    """Take on the saved tiles as one more change, so that revisions go on counting up."""
    cdef uint64_t revision = ground.revision + 1
    cdef Tile* tile
    cdef Tile* wanted
    cdef Tile surveyed
    cdef size_t index
    surveyed.highest = SKY
    for index in range(saved.tiles.size()):
        tile_at(ground, saved.tiles[index].i, saved.tiles[index].j)
    for index in range(ground.tiles.size()):
        tile = &ground.tiles[index]
        wanted = find_tile(saved, tile.i, tile.j)
        wanted = &surveyed if wanted == NULL else wanted
        if tile.cells.read() != wanted.cells.read():
            tile.cells, tile.highest = wanted.cells, wanted.highest
            tile.pressed = wanted.pressed  # neither of these changes unless the cells do
            tile.spoil = wanted.spoil
            tile.revision = ground.revision = revision
    ground.gain, ground.scraped, ground.summit = saved.gain, saved.scraped, saved.summit


cdef int64_t highest_in(Ground* ground, Area area) noexcept nogil:
    """In all the tiles that an area touches."""
    cdef Area tiles = overlap(tiles_over(area), tiles_over(site_of(ground)))
    cdef int32_t highest = ABYSS
    cdef int tile_i, tile_j
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            highest = max(highest, highest_in_tile(ground, tile_i, tile_j))
    return highest


cdef inline int32_t highest_in_tile(Ground* ground, int tile_i, int tile_j) noexcept nogil:
    cdef Tile* tile = find_tile(ground, tile_i * TILE, tile_j * TILE)
    cdef int32_t highest = ABYSS
    cdef int index
    if tile == NULL or tile.cells.read() == NULL:
        return surveyed_peak(ground, tile_i, tile_j)
    if tile.highest == SKY:
        for index in range(TILE_AREA):
            highest = max(highest, tile.cells.read().surfaces[index])
        tile.highest = highest
    return tile.highest


cdef int32_t surveyed_peak(const Ground* ground, int tile_i, int tile_j) noexcept nogil:
    """Copies on other threads may work it out at the same time. They store the same value."""
    cdef Area area = overlap(columns_of(tile_i, tile_j), site_of(ground))
    cdef int32_t highest = ABYSS
    cdef int i, j
    if not (ground.relief.stride_i or ground.relief.stride_j):
        return ground.relief.levels[0]
    cdef int32_t* peak = &ground.peaks[tile_i * tiles_over(site_of(ground)).end_j + tile_j]
    if peak[0] == SKY:
        for i in range(area.i, area.end_i):
            for j in range(area.j, area.end_j):
                highest = max(highest, surveyed_level(&ground.relief, i, j))
        peak[0] = highest
    return peak[0]


cdef bint has_changed_in(Ground* ground, Area area, uint64_t since) noexcept nogil:
    """In any tile that an area touches, after the revision was `since`."""
    cdef Area tiles = overlap(tiles_over(area), ground.tabled)
    cdef Tile* tile
    cdef int tile_i, tile_j
    if ground.revision == since or is_empty(area):
        return False
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            tile = find_tile(ground, tile_i * TILE, tile_j * TILE)
            if tile != NULL and tile.revision > since:
                return True
    return False


cdef bint find_ground_near(const Ground* ground, int* i, int* j) noexcept nogil:
    """Go to the nearest other ground, or else stay. There is none beyond the site, or far inside a hole."""
    cdef const Relief* relief = &ground.relief
    cdef int least = WIDEST_SEARCH * WIDEST_SEARCH + 1, ring = 1, best_i = 0, best_j = 0, di, dj
    if not is_on_site(relief, i[0], j[0]):
        return False
    while ring * ring < least:
        for di in range(-ring, ring + 1):
            dj = -ring
            while dj <= ring:
                if di * di + dj * dj < least and surveyed_level(relief, i[0] + di, j[0] + dj) != ABYSS:
                    least, best_i, best_j = di * di + dj * dj, di, dj
                dj += 1 if di * di == ring * ring else 2 * ring
        ring += 1
    i[0] += best_i
    j[0] += best_j
    return surveyed_level(relief, i[0], j[0]) != ABYSS
