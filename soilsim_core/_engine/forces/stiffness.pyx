"""Find how the wrench on a body changes as it moves."""


cdef void find_stiffness(World* world, Body* body, double* matrix) noexcept nogil:
    pass
