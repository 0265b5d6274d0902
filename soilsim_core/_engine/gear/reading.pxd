from ..data.body cimport Body
from ..data.contacts cimport Reading
from ..data.world cimport World


cdef Reading read_gear(World* world, Body* body) noexcept nogil
cdef double read_pull(World* world, Body* body) noexcept nogil
cdef void find_gear_stiffness(World* world, Body* body, double* matrix, bint is_standing) noexcept nogil
