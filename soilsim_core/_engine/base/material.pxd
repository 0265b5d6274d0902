# The soil's properties, in the engine's units: cells, quanta and newtons.

from libc.stdint cimport int64_t

from .relief cimport Relief


cdef struct Angle:
    double cos, sin


cdef struct Strength:
    # Of bank soil or of loose soil.
    double weight  # of a cubic cell
    double cohesion  # over a square cell
    Angle friction
    double n_cohesion, n_surcharge, n_weight  # the factors of bearing capacity


cdef struct Material:
    double swell, compaction
    double loose_density  # kg/m³
    int64_t critical_height  # quanta
    int64_t standing[2]  # the drops, straight and diagonal, by which a bank may rise on from that height
    # Without cohesion, the drops beyond which the bank crumbles, and to which it does.
    int64_t steepest[2]
    int64_t settled[2]
    Strength bank, loose
    Angle tool_friction
    double friction  # its tangent
    double exponent, k_cohesion, k_friction  # Bekker's, for a pressure on a square cell
    double shear_modulus
    double thinnest  # cells: the least thickness that steel counts as
    double give  # cells by which soil yields before it resists in full


cdef struct Stratum:
    Material material
    # Its top is `rise` quanta above these levels, which are the survey's or its own surface's.
    Relief relief
    int64_t rise
    int64_t reach  # neither it nor any later one stands more than this above the survey


cdef Material material_of(soil, top_soil, double gravity, double cell_size) except *


cdef inline Angle sum_of(Angle a, Angle b) noexcept nogil:
    return Angle(a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin)
