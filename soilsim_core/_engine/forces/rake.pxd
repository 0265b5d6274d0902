from ..base.geometry cimport Vec
from ..data.body cimport Body


cdef Vec face_chord(Body* body, Vec edge, Vec outwards, double depth) noexcept nogil
