"""Check the books of strata and compaction against the columns and the loads."""

from .base.relief cimport ABYSS, surveyed_level
from .data.ground cimport (
    MASS_UNITS, TILE, TILE_AREA, Column, Pressed, Spoil, Tile, bank_top, column_at, pressed_in, spoil_in,
    unpressed_bank_top, unpressed_depth,
)
from .data.strata cimport Band, band_over, next_band, share_as_bank, share_at_densest, thickness_under

from ..limits import SOIL_RANGES

# Beyond any soil's, with room for rounding.
cdef double LEAST_SHARE = 0.5 / (1 + SOIL_RANGES["swell"][1]) / (1 + SOIL_RANGES["compaction"][1])
cdef double MOST_EXCESS = 4.0 * MASS_UNITS * SOIL_RANGES["density"][1] / SOIL_RANGES["density"][0]


cdef int audit_soils(World* world) except -1:
    cdef Tally tally
    cdef size_t index
    tally_ground(world, &tally)
    if tally.compacted != world.books.compacted:
        raise RuntimeError("the ledger has missed some compaction")
    if tally.scraped != world.ground.scraped:
        raise RuntimeError("the ledger has missed some bank that was dug")
    for index in range(world.dug.size()):
        if tally.dug[index] != world.dug[index]:
            raise RuntimeError(f"the ledger has missed some of strata[{index}] that was dug")

    for index in range(world.bodies.size()):
        if not is_sound_spoil(world, world.loads[index], world.bodies[index].weighed):
            raise RuntimeError(f"the ledger has lost track of what the load of body {index} is made of")
        tally.excess += world.loads[index].excess
    if not is_sound_spoil(world, world.books.lost, world.books.left):
        raise RuntimeError("the ledger has lost track of what has left the site")
    if tally.excess + world.books.lost.excess != world.books.excess:
        raise RuntimeError("the ledger has missed some of the strata's mass")
    return 0


cdef int tally_ground(World* world, Tally* tally) except -1:
    """Raise RuntimeError at a column that makes no sense."""
    cdef Tile* tile
    cdef size_t number
    cdef int index
    tally.scraped = tally.sunk = tally.compacted = tally.excess = 0
    tally.dug.reserve(world.strata_count)
    tally.dug.assign(world.strata_count, 0)
    for number in range(world.ground.tiles.size()):
        tile = &world.ground.tiles[number]
        for index in range(0 if tile.cells.read() == NULL else TILE_AREA):
            tally_column(world, tile.i + index // TILE, tile.j + index % TILE, tally)
    return 0


cdef inline int tally_column(World* world, int i, int j, Tally* tally) except -1:
    cdef Column column = column_at(&world.ground, i, j)
    cdef Pressed pressed = pressed_in(column.tile, column.index)
    cdef Spoil spoil = spoil_in(column.tile, column.index)
    cdef int64_t surveyed = surveyed_level(&world.ground.relief, i, j), top = unpressed_bank_top(column)
    if not is_sound_pressing(world, pressed, column) or top > surveyed:
        raise RuntimeError(f"soil is compacted where there is none at cell [{i}, {j}] of the site")
    if not is_sound_spoil(world, spoil, unpressed_depth(column)):
        raise RuntimeError(f"the ledger has lost track of what lies at cell [{i}, {j}] of the site")
    tally.compacted += <int64_t>pressed.sunk + pressed.upper + pressed.lower
    tally.sunk += pressed.sunk
    tally.excess += spoil.excess
    if column.floor == ABYSS:
        tally.scraped += surveyed - bank_top(column)
    if not world.strata_count:
        return 0
    cdef Band band = band_over(world, i, j, top)
    while band.low < surveyed:
        if band.stratum:
            tally.dug[band.stratum - 1] += thickness_under(band, surveyed)
        band = next_band(world, i, j, band)
    return 0


cdef inline bint is_sound_pressing(World* world, Pressed pressed, Column column) noexcept:
    if min(pressed.sunk, pressed.upper, pressed.lower) < 0:
        return False
    if pressed.sunk > world.pressing_reach * world.most_compaction + 1:
        return False
    if not (pressed.upper or pressed.lower):
        return True
    return (
        world.most_compaction > 0
        and ABYSS < column.floor <= pressed.base <= pressed.top <= column.surface
        and pressed.upper + <double>pressed.lower <= (pressed.top - <double>column.floor + 4) / LEAST_SHARE
    )


cdef inline bint is_sound_spoil(World* world, Spoil spoil, int64_t room) noexcept:
    """Not if any part is NaN. Without strata, there is nothing to keep track of."""
    if not world.strata_count:
        return not (spoil.excess or spoil.as_bank or spoil.at_densest)
    return (
        spoil.room == room
        and -MOST_EXCESS * room <= spoil.excess <= MOST_EXCESS * room
        and LEAST_SHARE < share_as_bank(&world.material) + spoil.as_bank < 2
        and LEAST_SHARE < share_at_densest(&world.material) + spoil.at_densest < 2
    )
