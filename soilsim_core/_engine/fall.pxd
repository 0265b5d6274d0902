from libc.stdint cimport int64_t

from .geometry cimport Vec
from .lattice cimport Pocket
from .world cimport World


cdef void fall(World* world, Vec point, Vec source, int64_t amount) noexcept nogil
cdef void land_spills(World* world) noexcept nogil
cdef Pocket* landing_on_site(World* world, Vec point, Vec source) noexcept nogil
