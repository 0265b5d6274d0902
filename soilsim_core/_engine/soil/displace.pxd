from ..data.lattice cimport Lattice
from ..data.world cimport World


cdef void displace_body_soil(World* world, Lattice* lattice) noexcept nogil
cdef void displace_terrain(World* world, Lattice* lattice) noexcept nogil
