from ..base.geometry cimport Frame
from ..data.body cimport Body
from ..data.footprint cimport Footprint
from ..data.world cimport World


cdef void place_and_carry(World* world, Body* body, const Frame* frame) noexcept nogil
cdef void carry(World* world, Body* body, Footprint* old) noexcept nogil
