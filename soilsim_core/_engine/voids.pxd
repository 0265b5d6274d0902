from .body cimport Footprint
from .world cimport Scratch


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil
