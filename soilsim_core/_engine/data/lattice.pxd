# A plane of columns, each a stack of pockets. Tiles are made when they are first looked at.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t

from ..base.assertions cimport ensure
from ..base.containers cimport stable_vector, vector
from ..base.relief cimport SKY, Relief, surveyed_level


cdef extern from *:
    """
    static const int STEP_I[8] = {1, 1, 0, -1, -1, -1, 0, 1};
    static const int STEP_J[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    static const int STEP_IN_TOPS[8] = {34, 35, 1, -33, -34, -35, -1, 33};
    """
    # The eight directions, anticlockwise from +x. The odd ones are diagonal.
    const int STEP_I[8]
    const int STEP_J[8]
    const int STEP_IN_TOPS[8]  # STEP_I * RIMMED + STEP_J

    ctypedef bint flag "bool"


cdef enum:
    TILE_BITS = 5
    TILE = 32
    TILE_AREA = 1024
    RIMMED = 34  # a tile and a column on each side
    RIMMED_AREA = 1156

    # Owners of a pocket, besides the bodies, which count from 0.
    GROUND = -1
    VOID = -2  # beyond the site: a wall to the terrain, and an endless drop to soil on a body
    HOLE = -3  # missing from the survey: a wall to all soil. Its level, like the void's, is ABYSS

    # Bits of `Pocket.flags`.
    RAISED = 1  # it is on `scratch.raised`, for `relax`
    LOWERED = 2  # and on `scratch.lowered`
    WAS_UNDER_STEEL = 4  # see `was_under_steel`


cdef struct Pocket:
    # Room for soil: on the ground, or on one layer of a body's steel.
    int64_t surface  # top of the soil; wide, since displaced soil may tower until it is relaxed
    Pocket* below
    Pocket** column  # its column's entry in `Tile.tops`, while it is linked
    int32_t bottom, top  # the steel, rounded outwards so that walls are tight
    # Where soil rests. On steel, its height at the cell's centre, at most `top`. On the ground, the top of
    # the bank, or ABYSS where bank and loose soil would behave alike.
    int32_t floor
    int32_t ceiling  # the steel above, or SKY
    int32_t i, j
    int32_t face  # the triangle that makes `top`
    int16_t owner
    uint8_t flags
    flag marked  # visited by the search in hand, which clears it before it returns


cdef struct History:
    # What a column of ground has been through.
    int32_t most_bank  # no bank stands above this: the least that its surface, or cuts near it, have allowed
    int32_t rebound  # the surface before steel pressed it down, or ABYSS


cdef struct Tile:
    Pocket ground[TILE_AREA]
    History histories[TILE_AREA]
    # Each column's highest pocket. The rim repeats the neighbouring tiles', so that every neighbour is at
    # a fixed offset. Where such a tile is not made yet, it holds `Lattice.unmade`.
    Pocket* tops[RIMMED_AREA]
    int64_t first_volume
    int64_t highest, gain  # of the ground; valid while `is_summed`
    bint is_summed
    int64_t booked_gain  # its share of `World.gain`
    uint64_t revision  # at which its ground may last have changed
    Tile* older  # in order of revision
    Tile* newer


cdef struct Lattice:
    Relief relief
    int64_t gentle[2]  # surveyed drops, straight and diagonal, up to which the ground needs no floor
    bint is_all_bank  # every column has a floor, since loosening changes this soil
    bint has_bank  # in the tiles made so far
    stable_vector[Tile] tiles
    vector[Tile*] table  # a rectangle of tiles, NULL where none is made yet
    int table_i, table_j, table_ni, table_nj
    Pocket unmade  # marked, and with its bottom in the sky, so that no quick test passes it
    Tile* newest
    uint64_t revision  # of the changes that are being made now


cdef Tile* make_tile(Lattice* lattice, int tile_i, int tile_j) noexcept nogil
cdef void lay_ground(Lattice* lattice, Pocket* ground, int i, int j) noexcept nogil
cdef void copy_to_rims(Lattice* lattice, Pocket* top) noexcept nogil


cdef inline Tile* find_tile(Lattice* lattice, int tile_i, int tile_j) noexcept nogil:
    cdef unsigned row = tile_i - lattice.table_i, column = tile_j - lattice.table_j
    if row >= <unsigned>lattice.table_ni or column >= <unsigned>lattice.table_nj:
        return NULL
    return lattice.table[row * lattice.table_nj + column]


cdef inline Tile* tile_at(Lattice* lattice, int i, int j) noexcept nogil:
    cdef Tile* tile = find_tile(lattice, i >> TILE_BITS, j >> TILE_BITS)
    return tile if tile != NULL else make_tile(lattice, i >> TILE_BITS, j >> TILE_BITS)


cdef inline int index_in_tile(int i, int j) noexcept nogil:
    return (i & (TILE - 1)) * TILE + (j & (TILE - 1))


cdef inline Pocket* ground_at(Lattice* lattice, int i, int j) noexcept nogil:
    return &tile_at(lattice, i, j).ground[index_in_tile(i, j)]


cdef inline Pocket* find_ground(Lattice* lattice, int i, int j) noexcept nogil:
    """NULL if its tile is not made yet."""
    cdef Tile* tile = find_tile(lattice, i >> TILE_BITS, j >> TILE_BITS)
    if tile == NULL:
        return NULL
    return &tile.ground[index_in_tile(i, j)]


cdef inline int64_t ground_level(Lattice* lattice, int i, int j) noexcept nogil:
    """Makes no tile."""
    cdef Pocket* ground = find_ground(lattice, i, j)
    return surveyed_level(&lattice.relief, i, j) if ground == NULL else ground.surface


cdef inline Pocket* top_at(Lattice* lattice, int i, int j) noexcept nogil:
    return ground_at(lattice, i, j).column[0]


cdef inline Tile* tile_of(Pocket* ground) noexcept nogil:
    ensure(ground.owner <= GROUND)  # a body's pockets are in no tile
    return <Tile*>(ground - index_in_tile(ground.i, ground.j))


cdef inline History* history_of(Pocket* ground) noexcept nogil:
    return &tile_of(ground).histories[index_in_tile(ground.i, ground.j)]


cdef inline Pocket* peek_beside(const Pocket* pocket, int direction) noexcept nogil:
    """The neighbouring column's highest pocket, or `Lattice.unmade`."""
    ensure(0 <= direction < 8)
    return pocket.column[STEP_IN_TOPS[direction]]


cdef inline Pocket* top_beside(Lattice* lattice, const Pocket* pocket, int direction) noexcept nogil:
    if peek_beside(pocket, direction) == &lattice.unmade:
        tile_at(lattice, pocket.i + STEP_I[direction], pocket.j + STEP_J[direction])
    return peek_beside(pocket, direction)


cdef inline Pocket* ground_beside(Lattice* lattice, const Pocket* pocket, int direction) noexcept nogil:
    cdef Pocket* ground = top_beside(lattice, pocket, direction)
    while ground.below != NULL:
        ground = ground.below
    return ground


cdef inline int64_t depth(const Pocket* pocket) noexcept nogil:
    return pocket.surface - pocket.floor


cdef inline int64_t room(const Pocket* pocket) noexcept nogil:
    """Negative where soil is inside the steel above, and in a tower that has passed SKY."""
    return pocket.ceiling - pocket.surface


cdef inline bint is_overfull(const Pocket* pocket) noexcept nogil:
    """Is its soil inside steel?"""
    return room(pocket) < 0 and pocket.ceiling != SKY


cdef inline bint was_under_steel(const Pocket* pocket) noexcept nogil:
    """Was the moving steel close over its soil before this sub-step? If so it is pressed, and not cut.

    `unlink_moving` sets it for `scoop`, `cut_down` and `displace_terrain`, and `forget_pressed` clears it.
    """
    return pocket.flags & WAS_UNDER_STEEL


cdef inline bint gaps_meet(const Pocket* a, const Pocket* b) noexcept nogil:
    """Is there a way past the steel between two neighbours?"""
    return a.ceiling > b.top and b.ceiling > a.top


cdef inline void restack(Lattice* lattice, Pocket* top) noexcept nogil:
    """After a column has changed. Where two bodies' steel overlaps, the lower pocket has no room."""
    cdef Pocket* pocket = top.below
    cdef int32_t ceiling = top.bottom
    ensure(top.column[0] == top)
    top.ceiling = SKY
    while pocket != NULL:
        pocket.ceiling = ceiling if ceiling > pocket.top else pocket.floor
        ceiling = min(ceiling, pocket.bottom)
        pocket = pocket.below
    if ((top.i + 1) & (TILE - 1)) < 2 or ((top.j + 1) & (TILE - 1)) < 2:
        copy_to_rims(lattice, top)


cdef inline void link(Lattice* lattice, Pocket* pocket) noexcept nogil:
    cdef Pocket** above = ground_at(lattice, pocket.i, pocket.j).column
    ensure(pocket.owner >= 0)
    ensure(pocket.bottom <= pocket.top)
    pocket.column = above
    while above[0].top > pocket.top or (above[0].top == pocket.top and above[0].owner > pocket.owner):
        above = &above[0].below
    ensure(above[0] != pocket)  # not linked twice
    pocket.below = above[0]
    above[0] = pocket
    restack(lattice, pocket.column[0])


cdef inline void unlink(Lattice* lattice, Pocket* pocket) noexcept nogil:
    cdef Pocket** above = pocket.column
    while above[0] != pocket:
        ensure(above[0].below != NULL)  # it is linked
        above = &above[0].below
    ensure(not pocket.flags)  # no work list still points to it
    above[0] = pocket.below
    restack(lattice, pocket.column[0])
