from ..base.geometry cimport Frame
from ..data.body cimport Body
from ..data.contacts cimport Reading
from ..data.world cimport World


cdef bint goes_straight_on(const Body* body, const Frame* frame) noexcept nogil
cdef void set_off(World* world, Body* body) noexcept nogil
cdef void catch_up(World* world, Body* body) noexcept nogil
cdef Reading read_body(World* world, Body* body) noexcept nogil
