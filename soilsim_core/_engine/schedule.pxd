from .world cimport World


cdef bint glide(World* world) noexcept nogil
