from ..data.body cimport Body
from ..data.contacts cimport Front
from ..data.world cimport World


cdef Front front_at(World* world, Body* body, int index) noexcept nogil
