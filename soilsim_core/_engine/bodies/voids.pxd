from ..data.footprint cimport Footprint
from ..data.scratch cimport Scratch


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil
