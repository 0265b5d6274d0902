from .data.world cimport World


cdef int audit(World* world) except -1
