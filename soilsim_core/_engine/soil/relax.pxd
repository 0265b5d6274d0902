from ..data.world cimport Slopes, World


cdef Slopes slopes_at(double repose_angle) noexcept nogil
cdef void relax(World* world) noexcept nogil
