from ..data.footprint cimport Footprint
from ..data.scratch cimport Scratch


cdef void mark_overhangs(Scratch* scratch, Footprint* footprint) noexcept nogil
