from ..base.containers cimport vector
from ..data.body cimport Body, Group
from ..data.world cimport World


cdef Group form_group(World* world, Body* leader, vector[Body*]* members) noexcept nogil
