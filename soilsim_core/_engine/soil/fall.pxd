from libc.stdint cimport int64_t

from ..base.geometry cimport Vec
from ..data.patch cimport Pocket
from ..data.world cimport World


cdef void fall(World* world, Vec point, Vec source, int64_t amount) noexcept nogil
cdef void land_spills(World* world) noexcept nogil
cdef Pocket* landing_on_site(World* world, Vec point, Vec source) noexcept nogil
