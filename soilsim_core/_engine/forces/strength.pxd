# Find the strength of soil that is of several kinds.

from libc.stdint cimport int64_t

from ..base.constants cimport DUST
from ..base.geometry cimport Vec, dot, plus, rotate, round_down, round_nearest, round_up, times
from ..base.material cimport Angle, Strength
from ..base.relief cimport QUANTA
from ..data.body cimport Body
from ..data.contacts cimport Strip
from ..data.ground cimport Column, bank_top, column_at, pressed_in
from ..data.strata cimport Band, band_over, material_of_stratum, next_band, stratum_count, thickness_under
from ..data.world cimport World
from .probe cimport probe_soil


cdef inline Strength bank_ahead(
    World* world, Body* body, const Strip* strip, Vec near, Vec far
) noexcept nogil:
    """The mean above the edge, across the strip's width, so that no boulder is missed.

    It is read at `near`, or at `far` where there is no bank that close.
    """
    cdef Strength mean = world.material.bank, own
    if not stratum_count(world):
        return mean
    cdef Vec across = Vec(-strip.cut.wall.y, strip.cut.wall.x, 0), offset, point
    cdef double start = strip.low - dot(rotate(&body.frame, strip.edge), across), counted = 0, depth
    cdef int lanes = round_up(strip.high - strip.low), lane
    cdef int64_t low = round_nearest(near.z * QUANTA), high
    for lane in range(max(lanes, 1)):
        offset = times(across, start + (lane + 0.5) * (strip.high - strip.low) / lanes if lanes > 1 else 0)
        point = plus(near, offset)
        depth = probe_soil(world, body, point).bank
        if depth * QUANTA < DUST:
            point = plus(far, offset)
            depth = probe_soil(world, body, point).bank
        if depth > 0:
            high = low + <int64_t>(depth * QUANTA)
            own = mean_bank(world, round_down(point.x), round_down(point.y), low, high)
            counted += depth
            mean = mixed(&own, &mean, depth / counted)
    return mean


cdef inline Strength mean_bank(World* world, int i, int j, int64_t low, int64_t high) noexcept nogil:
    """Between two levels of a column. Compacted fill above its true bank counts as the top soil."""
    cdef Column column = column_at(&world.ground, i, j)
    cdef int64_t sunk = pressed_in(column.tile, column.index).sunk, top = min(high, bank_top(column)) + sunk
    cdef double counted = max(high + sunk - max(top, low + sunk), 0), thickness
    cdef Strength mean = world.material.bank
    cdef Band band = band_over(world, i, j, low + sunk)
    while band.low < top:
        thickness = thickness_under(band, top)
        counted += thickness
        mean = mixed(&material_of_stratum(world, band.stratum).bank, &mean, thickness / counted)
        band = next_band(world, i, j, band)
    return mean


cdef inline Strength mixed(const Strength* a, const Strength* b, double of_a) noexcept nogil:
    cdef double of_b = 1 - of_a
    return Strength(
        of_a * a.weight + of_b * b.weight,
        of_a * a.cohesion + of_b * b.cohesion,
        Angle(of_a * a.friction.cos + of_b * b.friction.cos, of_a * a.friction.sin + of_b * b.friction.sin),
        of_a * a.n_cohesion + of_b * b.n_cohesion,
        of_a * a.n_surcharge + of_b * b.n_surcharge,
        of_a * a.n_weight + of_b * b.n_weight,
    )
