from ..data.body cimport Body
from ..data.contacts cimport Reading, Record
from ..data.world cimport World
from ..forces.wrench cimport read_body
from ..gear.reading cimport read_gear
from .crews cimport Goals


cdef struct Journey:
    # The steps that one call still has to take.
    Goals goals  # of the step in hand; the later steps' poses follow its own
    Py_ssize_t steps  # with that one
    Record* records  # to fill in, one for each pose; or NULL
    bint needs_substep


cdef void set_out(World* world, Journey* journey) noexcept nogil
cdef void travel_a_while(World* world, Journey* journey) noexcept nogil


cdef inline Reading wrench_on(World* world, Body* body) noexcept nogil:
    """Of either kind of body."""
    return read_gear(world, body) if body.gear.outline.kind else read_body(world, body)
