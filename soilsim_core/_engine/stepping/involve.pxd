from ..data.world cimport World


cdef void involve_all(World* world) noexcept nogil
cdef void involve_named(World* world) noexcept nogil
cdef void involve_neighbours(World* world) noexcept nogil
