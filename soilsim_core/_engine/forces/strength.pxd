# Find the strength of soil that is of several kinds.

from libc.stdint cimport int64_t

from ..base.geometry cimport Vec, round_down
from ..base.material cimport Angle, Strength
from ..base.relief cimport QUANTA
from ..data.ground cimport Column, bank_top, column_at, pressed_in
from ..data.strata cimport Band, band_over, material_of_stratum, next_band, stratum_count, thickness_under
from ..data.world cimport World


cdef inline Strength bank_ahead(World* world, Vec point, double depth) noexcept nogil:
    """The mean over some cells above a point, to which each stratum adds by its thickness."""
    if not stratum_count(world) or depth <= 0:
        return world.material.bank
    cdef int64_t low = <int64_t>(point.z * QUANTA + 0.5)
    return mean_bank(world, round_down(point.x), round_down(point.y), low, low + <int64_t>(depth * QUANTA))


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
