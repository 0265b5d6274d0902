# The soil's properties, in the engine's units: cells, quanta and newtons.

from libc.stdint cimport int64_t


cdef struct Angle:
    double cos, sin


cdef struct Strength:
    # Of bank soil or of loose soil.
    double weight  # of a cubic cell
    double cohesion  # over a square cell
    Angle friction
    double n_cohesion, n_surcharge, n_weight  # the factors of bearing capacity


cdef struct Material:
    double swell
    double loose_density  # kg/m³
    int64_t critical_height  # quanta
    int64_t standing[2]  # the drops, straight and diagonal, by which a bank may rise on from that height
    Strength bank, loose
    Angle tool_friction
    double friction  # its tangent
    double thinnest  # cells: the least thickness that steel counts as
    double give  # cells by which soil yields before it resists in full


cdef Material material_of(soil, double gravity, double cell_size) except *


cdef inline Angle sum_of(Angle a, Angle b) noexcept nogil:
    return Angle(a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin)
