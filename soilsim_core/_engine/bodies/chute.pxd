from ..data.body cimport Body
from ..data.footprint cimport Footprint
from ..data.shape cimport Shape
from ..data.world cimport World


cdef bint slide_off(World* world, Body* body) noexcept nogil
cdef void find_slips(World* world, Shape* shape, Footprint* footprint) noexcept nogil
