"""Compact the ground under steel that presses it: first the loose soil, and then the bank.

Pressing reaches a fixed depth. The room that it takes out is kept in the column's `Pressed`, and comes back
when that soil is dug or slides away: see loosening.pyx.
"""

from libc.math cimport exp, llround

from ..base.assertions cimport ensure
from ..base.constants cimport FREE_SHARE, FREE_SINKAGE, REACH_OVER_FILM, REACH_OVER_UPPERMOST, RESTING_SINKAGE
from ..base.relief cimport QUANTA, SKY
from ..data.ground cimport Pressed, bank_top, change_pressed, column_at, pressed_in, unpressed_bank_top
from ..data.patch cimport GROUND, depth, ground_under, i_of, j_of, pocket_on, room
from ..data.strata cimport (
    Band, band_over, fill_gain, material_at, material_of_stratum, next_band, room_above, spoil_as_bank,
    spoil_at_densest, thickness_under,
)
from ..data.world cimport wake
from .bank cimport cut_down, note_cut
from .loosening cimport loosen_bands


cdef int64_t press_down(World* world, Pocket* ground, int64_t most) noexcept nogil:
    """Bring overfull ground down to its ceiling, and return the soil that is pushed aside.

    Steel has come down on it by no more than `most`, and any more soil than that is cut.
    """
    ensure(ground.owner == GROUND and room(ground) < 0)
    cdef int64_t aside = cut_down(world, ground, ground.ceiling + most) if -room(ground) > most else 0
    cdef int i = i_of(&world.scratch.patch, ground), j = j_of(&world.scratch.patch, ground)
    cdef Column column = column_at(&world.ground, i, j)
    cdef Pressed pressed = pressed_in(column.tile, column.index)
    cdef int64_t reached = min(depth(ground), world.pressing_reach)
    cdef double densest = spoil_at_densest(world, column)
    rebase(&pressed, ground, ground.surface - reached)

    cdef int64_t in_fill = max(<int64_t>(reached - (reached + pressed.upper) * densest), 0)
    cdef int64_t in_bank = bank_room(world, i, j, ground.floor + pressed.sunk, world.pressing_reach - reached)
    in_bank = max(in_bank - pressed.sunk, 0)
    cdef int64_t given = pressed.upper + pressed.sunk
    if not (given or in_fill or in_bank):
        return aside + cut_down(world, ground, ground.ceiling)

    cdef int64_t taken = room_taken(world, -room(ground), given, in_fill + in_bank)
    note_cut(world, ground, ground.ceiling)
    compact(&pressed, ground, min(taken, in_fill), max(taken - in_fill, 0))
    world.books.compacted += taken
    aside += squeeze_out(world, &pressed, ground, densest)
    change_pressed(&world.ground, i, j)[0] = pressed
    wake(world, ground)  # loose soil may be left on it, over a column that has been pressed further
    return aside


cdef bint only_rests(World* world, Body* body) noexcept nogil:
    """For a body in the patch that was put into the ground: is it so shallow that it rests on it?"""
    cdef double most = RESTING_SINKAGE / world.cell_size * QUANTA
    cdef size_t index
    for index in range(body.footprint.layers.size()):
        if -room(ground_under(pocket_on(&world.scratch.patch, body, &body.footprint.layers[index]))) > most:
            return False
    return world.most_compaction > 0


cdef inline void rebase(Pressed* pressed, const Pocket* ground, int64_t base) noexcept nogil:
    """Make the upper part of the fill run from `base` to the surface."""
    cdef int64_t upper = room_above(pressed[0], ground.floor, base)
    pressed.upper, pressed.lower = upper, pressed.upper + <int64_t>pressed.lower - upper
    pressed.base, pressed.top = base, min(ground.surface, SKY)


cdef int64_t bank_room(const World* world, int i, int j, int64_t top, int64_t reach) noexcept nogil:
    """All that pressing could take out of the bank under a level."""
    cdef Band band = band_over(world, i, j, top - reach)
    cdef double total = 0
    while band.low < top:
        total += thickness_under(band, top) * material_of_stratum(world, band.stratum).compaction
        band = next_band(world, i, j, band)
    return <int64_t>total


cdef int64_t room_taken(const World* world, int64_t descent, int64_t given, int64_t left) noexcept nogil:
    """By a further descent, from soil that has given some room and has some left. Short descents add up."""
    cdef double whole = given + left
    cdef double free = min(max(FREE_SHARE * whole, FREE_SINKAGE / world.cell_size * QUANTA), whole)
    cdef double taken = min(max(free - given, 0), descent)
    if free < whole:
        taken += (left - taken) * (1 - exp((taken - descent) / (whole - free)))
    return min(llround(taken), descent, left)


cdef inline void compact(Pressed* pressed, Pocket* ground, int64_t of_fill, int64_t of_bank) noexcept nogil:
    pressed.upper += of_fill
    pressed.sunk += of_bank
    pressed.base -= of_bank
    ground.floor -= of_bank
    ground.surface -= of_fill + of_bank


cdef int64_t squeeze_out(World* world, Pressed* pressed, Pocket* ground, double densest) noexcept nogil:
    """Return the soil that is still inside the steel. What is compacted goes down ahead of the steel."""
    cdef int64_t level = ground.ceiling, amount = ground.surface - level, freed = 0, spare
    if ground.floor > level:
        amount += loosen_bands(world, ground, level + pressed.sunk, ground.floor + <int64_t>pressed.sunk)
        ground.floor = level
    if ground.surface > level:
        pressed.base = max(pressed.base - (ground.surface - level), ground.floor)
        spare = max(pressed.upper - <int64_t>((level - pressed.base) * (1 / densest - 1)), 0)
        freed = max(pressed.lower - <int64_t>((pressed.base - ground.floor) * (1 / densest - 1)), 0)
        pressed.upper, pressed.lower, freed = pressed.upper - spare, pressed.lower - freed, freed + spare
    world.books.compacted -= freed
    ground.surface = pressed.top = level
    return amount + freed


cdef double relative_density(World* world, int i, int j, Column column) noexcept nogil:
    """Of a column's uppermost soil, over that of its bank."""
    cdef int64_t loose = column.surface - bank_top(column)
    cdef double cover = min(loose * <double>REACH_OVER_FILM / world.pressing_reach, 1), density = 0, gain
    if cover > 0:
        gain = fill_gain(column, max(world.pressing_reach // REACH_OVER_UPPERMOST, 1))
        density = cover * spoil_as_bank(world, column) * min(1 + gain, 1 / spoil_at_densest(world, column))
    return density if cover == 1 else density + (1 - cover) * bank_density(world, i, j, column)


cdef inline double bank_density(World* world, int i, int j, Column column) noexcept nogil:
    """At its top, over what it was. Each soil in reach has gone the same share of its way."""
    cdef int64_t sunk = pressed_in(column.tile, column.index).sunk, top = unpressed_bank_top(column)
    if not sunk:
        return 1
    cdef double share = sunk / <double>max(bank_room(world, i, j, top, world.pressing_reach), sunk)
    return 1 + share * material_at(world, i, j, top).compaction
