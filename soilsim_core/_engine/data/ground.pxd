# The ground between sub-steps. It is as surveyed, but for the tiles in which soil has moved.

from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.area cimport Area
from ..base.containers cimport copy_on_write, vector
from ..base.relief cimport ABYSS, Relief, surveyed_level


cdef enum:
    TILE_BITS = 5
    TILE = 32
    TILE_AREA = 1024
    MASS_UNITS = 64


cdef struct History:
    # What a column of ground has been through.
    int32_t most_bank  # no bank stands above this: the least that its surface, or cuts near it, have allowed
    int32_t rebound  # the surface before steel pressed it down, or ABYSS


cdef struct Cells:
    # In holes and beyond the site, every level is ABYSS.
    int32_t surfaces[TILE_AREA]
    int32_t floors[TILE_AREA]  # the top of the bank, or ABYSS where bank and loose soil would behave alike
    History histories[TILE_AREA]
    bint has_bank, has_holes  # does any column have a floor, and is any without ground?


cdef struct Pressed:
    # The room that pressing has taken out of a column, in quanta. See soil/compaction.pyx.
    int32_t sunk  # out of its bank, whose top is so much lower
    int32_t base, top  # the levels between which its loose soil was last pressed
    int32_t upper, lower  # out of its loose soil: evenly from `base` to `top`, and from the floor to `base`


cdef struct PressedCells:
    Pressed columns[TILE_AREA]


cdef struct Spoil:
    # What the loose soil in a column or on a body is made of, by how it differs from the top soil's.
    # See stepping/mixing.pyx.
    int64_t room  # that it takes when it is not pressed
    int64_t excess  # of mass; a quantum of the top soil's spoil has MASS_UNITS
    float as_bank, at_densest  # the shares of its room that it would take then, less the top soil's


cdef struct SpoilCells:
    Spoil columns[TILE_AREA]


cdef struct Tile:
    copy_on_write[Cells] cells  # shared between copies of a world; none once it is as surveyed again
    copy_on_write[PressedCells] pressed  # none until soil is compacted here
    copy_on_write[SpoilCells] spoil  # none without strata
    int i, j  # its first column
    int32_t highest  # of its surfaces, or SKY until it is asked for
    uint64_t revision  # at which it last changed


cdef struct Ground:
    Relief relief
    int32_t* peaks  # each tile's highest surveyed level, or SKY until it is asked for; shared between copies
    int64_t gentle[2]  # surveyed drops, straight and diagonal, up to which the ground needs no floor
    bint is_all_bank  # every column has a floor, since loosening changes this soil

    vector[Tile] tiles
    vector[int32_t] table  # each tile's place in `tiles`, or -1
    Area tabled  # the rectangle of tiles that the table covers
    uint64_t revision  # of the last change
    int64_t gain  # since the survey, in cell areas times quanta
    int64_t scraped  # likewise, the bank that has gone from columns with no floor
    int64_t summit  # it has never been higher


cdef struct Column:
    int32_t surface, floor
    History history
    Tile* tile  # NULL where it is as surveyed
    int index  # in that


cdef void lay_as_surveyed(const Ground* ground, Cells* cells, Area area) noexcept nogil
cdef Cells* change_tile(Ground* ground, int i, int j) noexcept nogil
cdef Pressed* change_pressed(Ground* ground, int i, int j) noexcept nogil
cdef void restore_ground(Ground* ground, Ground* saved) noexcept nogil
cdef int64_t highest_in(Ground* ground, Area area) noexcept nogil
cdef bint has_changed_in(Ground* ground, Area area, uint64_t since) noexcept nogil
cdef bint find_ground_near(const Ground* ground, int* i, int* j) noexcept nogil


cdef inline Area site_of(const Ground* ground) noexcept nogil:
    return Area(0, 0, ground.relief.ni, ground.relief.nj)


cdef inline Area tiles_over(Area area) noexcept nogil:
    return Area(
        area.i >> TILE_BITS, area.j >> TILE_BITS,
        (area.end_i + TILE - 1) >> TILE_BITS, (area.end_j + TILE - 1) >> TILE_BITS,
    )


cdef inline Area columns_of(int tile_i, int tile_j) noexcept nogil:
    return Area(tile_i * TILE, tile_j * TILE, (tile_i + 1) * TILE, (tile_j + 1) * TILE)


cdef inline int index_in_tile(int i, int j) noexcept nogil:
    return (i & (TILE - 1)) * TILE + (j & (TILE - 1))


cdef inline Tile* find_tile(Ground* ground, int i, int j) noexcept nogil:
    """The one that holds a column, or NULL."""
    cdef unsigned row = (i >> TILE_BITS) - ground.tabled.i, column = (j >> TILE_BITS) - ground.tabled.j
    cdef unsigned rows = ground.tabled.end_i - ground.tabled.i
    cdef unsigned columns = ground.tabled.end_j - ground.tabled.j
    if row >= rows or column >= columns or ground.table[row * columns + column] < 0:
        return NULL
    return &ground.tiles[ground.table[row * columns + column]]


cdef inline const Cells* find_cells(Ground* ground, int i, int j) noexcept nogil:
    """NULL where the ground is as surveyed."""
    cdef Tile* tile = find_tile(ground, i, j)
    if tile == NULL:
        return NULL
    return tile.cells.read()


cdef inline Column column_at(Ground* ground, int i, int j) noexcept nogil:
    cdef Tile* tile = find_tile(ground, i, j)
    cdef const Cells* cells = NULL
    cdef int index = index_in_tile(i, j)
    cdef int32_t level
    if tile != NULL:
        cells = tile.cells.read()
    if cells != NULL:
        return Column(cells.surfaces[index], cells.floors[index], cells.histories[index], tile, index)
    level = surveyed_level(&ground.relief, i, j)
    return Column(level, level, History(level, ABYSS), NULL, index)


cdef inline int64_t ground_level(Ground* ground, int i, int j) noexcept nogil:
    return column_at(ground, i, j).surface


cdef inline void note_level(History* history, int32_t floor, int64_t level) noexcept nogil:
    """Where the ground has no floor, the bank is whatever has never been moved."""
    history.most_bank = min(history.most_bank, level if floor == ABYSS else history.most_bank)


cdef inline int64_t bank_top(Column column) noexcept nogil:
    return column.history.most_bank if column.floor == ABYSS else column.floor


cdef inline Pressed pressed_in(Tile* tile, int index) noexcept nogil:
    if tile == NULL or tile.pressed.read() == NULL:
        return Pressed(0, 0, 0, 0, 0)
    return tile.pressed.read().columns[index]


cdef inline Spoil spoil_in(Tile* tile, int index) noexcept nogil:
    if tile == NULL or tile.spoil.read() == NULL:
        return Spoil(0, 0, 0, 0)
    return tile.spoil.read().columns[index]


cdef inline int64_t unpressed_bank_top(Column column) noexcept nogil:
    """The level at which the top of the bank lay before it was pressed down."""
    return bank_top(column) + pressed_in(column.tile, column.index).sunk


cdef inline int64_t unpressed_depth(Column column) noexcept nogil:
    """The depth that the loose soil would have if it had not been pressed."""
    cdef Pressed pressed = pressed_in(column.tile, column.index)
    return column.surface - bank_top(column) + pressed.upper + pressed.lower
