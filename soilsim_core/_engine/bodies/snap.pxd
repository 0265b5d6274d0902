from ..data.body cimport Body


cdef void snap(Body* body) noexcept nogil
