from ..data.body cimport Body
from ..data.contacts cimport Payload
from ..data.world cimport World


cdef bint needs_trial(Body* body) noexcept nogil
cdef void find_payload(World* world, Body* body, Payload* payload) noexcept nogil
