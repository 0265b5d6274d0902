from ..data.body cimport Body
from ..data.world cimport World


cdef void form_team(World* world, Body* leader) noexcept nogil
