from ..data.contacts cimport Record
from ..data.world cimport World
from .crews cimport Goals


cdef struct Journey:
    # The steps that one call still has to take.
    Goals goals  # of the step in hand; the later steps' poses follow its own
    Py_ssize_t steps  # with that one
    Record* records  # to fill in, one for each pose; or NULL
    bint needs_substep


cdef void set_out(World* world, Journey* journey) noexcept nogil
cdef void travel_a_while(World* world, Journey* journey) noexcept nogil
