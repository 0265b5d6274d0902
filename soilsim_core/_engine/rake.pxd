from .body cimport Body
from .geometry cimport Vec


cdef Vec face_chord(Body* body, Vec edge, Vec outwards, double depth) noexcept nogil
