from ..data.ground cimport Column
from ..data.world cimport World


cdef double relative_density(World* world, int i, int j, Column column) noexcept nogil
