from .data.body cimport Body
from .data.contacts cimport Payload
from .data.world cimport World


cdef Payload read_payload(World* world, Body* body) except *
