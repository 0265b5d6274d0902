from ..data.world cimport World


cdef void activate_all(World* world) noexcept nogil
cdef void activate_named(World* world) noexcept nogil
cdef void activate_neighbours(World* world) noexcept nogil
cdef void swap_random_state(World* world) noexcept nogil
