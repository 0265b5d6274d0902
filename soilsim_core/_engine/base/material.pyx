"""Convert a `Soil` into the weights, strengths and bearing factors that the stages use."""

from libc.math cimport M_PI, M_SQRT2, cos, exp, sin, tan

from .constants cimport GIVE, THINNEST
from .relief cimport QUANTA, SKY
from .slopes cimport Slopes, slopes_at


cdef Material material_of(soil, top_soil, double gravity, double cell_size) except *:
    cdef Material material
    cdef double volume = cell_size * cell_size * cell_size
    # Spoil would stand at the top soil's angle of repose, so the bank need not fail to any flatter slope.
    cdef double repose_angle = max(soil.repose_angle, top_soil.repose_angle)
    cdef double slope = tan(max(soil.friction_angle, repose_angle)) * QUANTA
    cdef Slopes slopes = slopes_at(repose_angle)

    material.swell, material.loose_density = soil.swell, soil.loose_density
    material.compaction = soil.compaction
    material.steepest, material.settled = slopes.steepest, slopes.settled
    material.critical_height = min(round(soil.critical_height(gravity) / cell_size * QUANTA), SKY)
    material.standing[0], material.standing[1] = <int64_t>slope, <int64_t>(slope * M_SQRT2)
    material.bank = strength(
        soil.density * gravity * volume, soil.cohesion * cell_size * cell_size, soil.friction_angle
    )
    material.loose = strength(soil.loose_density * gravity * volume, 0, loose_friction_angle(soil))
    material.tool_friction = Angle(cos(soil.tool_friction), sin(soil.tool_friction))
    material.friction = tan(soil.tool_friction)
    sinkage = soil.sinkage or soil.estimated_sinkage(gravity)
    material.exponent, material.shear_modulus = sinkage.n, soil.shear_modulus / cell_size
    material.k_cohesion = sinkage.kc * cell_size ** (material.exponent + 1)
    material.k_friction = sinkage.kphi * cell_size ** (material.exponent + 2)
    material.give, material.thinnest = GIVE / cell_size, THINNEST / cell_size
    return material


cdef double loose_friction_angle(soil) except -1:
    """Clods of clay lie at their angle of repose, but sand is never stronger for being loosened."""
    return min(soil.repose_angle, M_PI / 4 if soil.cohesion else soil.friction_angle)


cdef Strength strength(double weight, double cohesion, double friction_angle) noexcept:
    """With the bearing factors of Prandtl, Reissner and Vesić."""
    cdef double slope = tan(friction_angle), flow = tan(M_PI / 4 + friction_angle / 2)
    cdef double n_surcharge = exp(M_PI * slope) * flow * flow
    return Strength(
        weight, cohesion, Angle(cos(friction_angle), sin(friction_angle)),
        (n_surcharge - 1) / slope if slope > 1e-6 else M_PI + 2, n_surcharge, 2 * (n_surcharge + 1) * slope,
    )
