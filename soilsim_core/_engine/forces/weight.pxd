from ..data.body cimport Body
from ..data.world cimport World


cdef void weigh_load(World* world, Body* body) noexcept nogil
cdef double load_density(World* world, Body* body) noexcept nogil
