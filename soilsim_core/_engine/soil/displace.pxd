from ..data.world cimport World


cdef void displace_body_soil(World* world) noexcept nogil
cdef void displace_terrain(World* world) noexcept nogil
