"""Read a body's payload for Python, between steps."""

from .stepping.payload cimport find_payload


cdef Payload read_payload(World* world, Body* body) except *:
    cdef Payload payload
    find_payload(world, body, &payload)
    return payload
