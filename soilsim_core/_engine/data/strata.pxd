# Look up which soil the bank is made of, and how far pressing has compacted the loose soil on it.
#
# Soils are numbered: 0 is the top soil, and the strata follow from 1. A point belongs to the last whose top
# is at or above it. Levels are in quanta.

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.material cimport Material, Stratum
from ..base.relief cimport ABYSS, SKY, surveyed_level
from .ground cimport Column, Pressed, pressed_in, spoil_in
from .world cimport World


cdef struct Band:
    # A stretch of one soil in a column: above `low`, and up to `high`.
    int stratum
    int64_t low, high


cdef inline int stratum_count(const World* world) noexcept nogil:
    """Without the top soil."""
    return world.strata_count


cdef inline const Material* material_of_stratum(const World* world, int stratum) noexcept nogil:
    ensure(0 <= stratum <= world.strata_count)
    if stratum:
        return &world.strata[stratum - 1].material
    return &world.material


cdef inline int64_t stratum_top(const World* world, int stratum, int i, int j) noexcept nogil:
    """ABYSS where it is absent, and SKY for the top soil. It may be above the ground, or in a later one."""
    ensure(0 <= stratum <= world.strata_count)
    if not stratum:
        return SKY
    cdef const Stratum* own = &world.strata[stratum - 1]
    cdef int64_t level = surveyed_level(&own.relief, i, j)
    return ABYSS if level == ABYSS else min(max(level + own.rise, ABYSS), SKY)


cdef inline Band band_over(const World* world, int i, int j, int64_t level) noexcept nogil:
    """The one that starts at a level. Bisection passes over the strata that lie wholly deeper."""
    cdef int64_t height = level - surveyed_level(&world.ground.relief, i, j)
    cdef int last = 0, most = world.strata_count, middle
    while last < most:
        middle = (last + most + 1) >> 1
        if world.strata[middle - 1].reach > height:
            last = middle
        else:
            most = middle - 1
    return next_band(world, i, j, Band(last + 1, level, level))


cdef inline Band next_band(const World* world, int i, int j, Band band) noexcept nogil:
    """The one above. Over the top soil's, there are only empty ones at SKY."""
    cdef int stratum = max(band.stratum - 1, 0)
    while stratum and stratum_top(world, stratum, i, j) <= band.high:
        stratum -= 1
    return Band(stratum, band.high, stratum_top(world, stratum, i, j))


cdef inline int64_t thickness_under(Band band, int64_t level) noexcept nogil:
    return min(band.high, level) - band.low


cdef inline int stratum_at(const World* world, int i, int j, int64_t level) noexcept nogil:
    """Of the bank just under a level."""
    return band_over(world, i, j, level - 1).stratum if world.strata_count else 0


cdef inline const Material* material_at(const World* world, int i, int j, int64_t level) noexcept nogil:
    """Of the bank just under a level."""
    return material_of_stratum(world, stratum_at(world, i, j, level))


cdef inline double share_as_bank(const Material* material) noexcept nogil:
    """Of the room that its spoil takes."""
    return 1 / (1 + material.swell)


cdef inline double share_at_densest(const Material* material) noexcept nogil:
    """Likewise, when it is fully compacted."""
    return share_as_bank(material) / (1 + material.compaction) if material.compaction else 1


cdef inline double spoil_as_bank(const World* world, Column column) noexcept nogil:
    """`share_as_bank` of a column's loose soil, which may be a mix."""
    return share_as_bank(&world.material) + spoil_in(column.tile, column.index).as_bank


cdef inline double spoil_at_densest(const World* world, Column column) noexcept nogil:
    return share_at_densest(&world.material) + spoil_in(column.tile, column.index).at_densest


cdef inline int64_t room_above(Pressed pressed, int64_t floor, int64_t level) noexcept nogil:
    """The room that has been pressed out of the loose soil above a level."""
    if level <= floor:
        return pressed.upper + <int64_t>pressed.lower
    if level >= pressed.top:
        return 0
    if level >= pressed.base:
        return pressed.upper * (pressed.top - level) // (pressed.top - <int64_t>pressed.base)
    return pressed.upper + pressed.lower * (pressed.base - level) // (pressed.base - floor)


cdef inline double fill_gain(Column column, int64_t reach) noexcept nogil:
    """The share by which pressing has raised the density of the loose soil within `reach` of the surface."""
    cdef int64_t depth = min(column.surface - <int64_t>column.floor, reach)
    if depth <= 0:
        return 0
    cdef Pressed pressed = pressed_in(column.tile, column.index)
    return room_above(pressed, column.floor, column.surface - depth) / <double>depth


cdef inline double firmness(const World* world, Column column) noexcept nogil:
    """From 0 for loose soil that was never pressed, to 1 once pressing has given it the bank's density.

    Soil with no swell has that from the start, so it counts as firm when it is fully compacted.
    """
    if column.tile == NULL or column.tile.pressed.read() == NULL:
        return 0
    cdef double gain = fill_gain(column, world.pressing_reach), share
    if gain <= 0:
        return 0
    share = spoil_as_bank(world, column)
    if share > 0.999:
        share = spoil_at_densest(world, column)
    return min(gain * share / max(1 - share, 1e-9), 1)
