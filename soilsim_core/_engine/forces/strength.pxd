# Find the strength of soil that is of several kinds.

from ..base.material cimport Angle, Strength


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
