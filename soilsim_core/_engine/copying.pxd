from .data.world cimport World


cdef void copy_world(World* world, World* original) noexcept nogil
cdef void restore_world(World* world, World* saved) noexcept nogil
