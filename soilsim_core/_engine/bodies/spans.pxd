from libc.stdint cimport int32_t

from ..base.geometry cimport Vec
from ..data.footprint cimport Footprint
from ..data.scratch cimport Scratch
from ..data.shape cimport Shape


cdef void add_face(Scratch* scratch, Footprint* footprint, Shape* shape, int32_t face, Vec axis) noexcept nogil
