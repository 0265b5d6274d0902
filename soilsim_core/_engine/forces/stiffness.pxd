from ..data.body cimport Body
from ..data.world cimport World


cdef void find_stiffness(World* world, Body* body, double* matrix) noexcept nogil
