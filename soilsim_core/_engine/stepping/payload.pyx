"""Find a body's payload."""

from ..data.world cimport quantum_volume
from ..forces.weight cimport load_density


cdef void find_payload(World* world, Body* body, Payload* payload) noexcept nogil:
    payload.volume = body.weighed * quantum_volume(world)
    payload.mass = payload.volume * load_density(world, body)
