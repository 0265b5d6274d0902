from ..data.body cimport Footprint
from ..data.world cimport Scratch


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil
