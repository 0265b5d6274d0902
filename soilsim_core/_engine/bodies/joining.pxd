from ..data.footprint cimport Footprint, Layer
from ..data.scratch cimport Scratch


cdef void join_footprint(Scratch* scratch, Footprint* joined, Footprint* other) noexcept nogil
cdef Layer* joined_layer(Footprint* joined, const Layer* layer) noexcept nogil
