from .body cimport Body
from .world cimport World


cdef bint glide(World* world) noexcept nogil
cdef void note_placed(Body* body) noexcept nogil
