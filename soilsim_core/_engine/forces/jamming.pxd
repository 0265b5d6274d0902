from ..data.body cimport Body
from ..data.contacts cimport Strip


cdef double jam_behind(Body* body, const Strip* strip, double cut) noexcept nogil
