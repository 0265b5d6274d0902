from .body cimport Body
from .world cimport World


cdef void form_team(World* world, Body* leader) noexcept nogil
