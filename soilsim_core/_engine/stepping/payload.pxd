from ..data.body cimport Body
from ..data.contacts cimport Payload
from ..data.world cimport World


cdef void find_payload(World* world, Body* body, Payload* payload) noexcept nogil
